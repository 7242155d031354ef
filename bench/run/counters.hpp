#pragma once

#include <string>
#include <vector>

#include "warpgauge/core/results.hpp"

// What is asked of Nsight Compute for each kernel, and how its answer is read.

namespace warpgauge::bench {

/// For ncu's `--metrics`.
std::string counter_metrics();

struct CountedLaunch {
  core::KernelCounters counters;
  std::string ranges;  // the NVTX ranges around it, as ncu prints them

  bool is_within(const std::string& range) const;
};

/// Reads what `ncu --csv --page raw --print-units base` prints.
std::vector<CountedLaunch> parse_counters(const std::string& csv);

}  // namespace warpgauge::bench
