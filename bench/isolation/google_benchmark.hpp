#pragma once

#include <exception>
#include <vector>

#include "trial/trial.hpp"
#include "trial/turns.hpp"

namespace benchmark {
class State;
}

namespace warpgauge::bench {

std::vector<core::CpuCache> cpu_caches();

/// The loop of every case's benchmark, in a user's program and in a worker alike. Each iteration is
/// a call, with the time that the case's own clock took. The last sample is checked if `check_last`
/// is set. If a call throws, the loop ends and the exception is returned.
std::exception_ptr run_iterations(benchmark::State& state, Trial& timed, bool check_last,
                                  std::vector<Sample>& samples);

/// Has Google Benchmark run the case, and returns the samples with the times that it reports. This
/// takes over the library's list of benchmarks and its flags, so it is for worker processes only.
std::vector<Sample> sample_with_google_benchmark(Trial& timed, const Turn& turn);

}  // namespace warpgauge::bench
