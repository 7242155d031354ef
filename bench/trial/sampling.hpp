#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {

/// Either how many more samples to take, or why there will be no more.
struct Decision {
  std::int64_t more = 0;
  std::string_view stopped_by{};
};

/// Sampling stops when the median is known to 0.5%, or at a cap. `elapsed` is the wall-clock time
/// that these samples took, with the work between them. One last, checked sample always follows.
Decision decide(std::span<const double> samples, double elapsed, const SamplingLimits& limits);

/// Takes `count` samples of the case with that index, and returns their seconds.
using TakeSamples =
    std::function<std::vector<double>(std::size_t index, std::int64_t count, bool checked)>;

/// The wall clock's seconds, from any start.
double wall_clock();
/// The seconds for which the calling thread has run, from any start.
double thread_cpu_seconds();

/// Samples the cases by that rule, in short turns, and returns why each stopped. A case whose
/// median is known goes on while another needs more, up to its own caps, so that all span the same
/// time. A few samples at random places are checked, and so is the last.
std::vector<std::string_view> sample_in_turns(std::size_t cases, const TakeSamples& take,
                                              const SamplingLimits& limits,
                                              const std::function<double()>& now = wall_clock);

}  // namespace warpgauge::bench
