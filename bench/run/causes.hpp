#pragma once

#include "trial/controls.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

/// As find_condition, for a workload's case, which also has smaller relatives.
Cause find_cause(const WorkloadEntry& workload, const RunCase& run, const CaseResult& failing);

/// Whether one of a workload's sizes is zero.
bool is_empty(const Job& job, const Case& chosen);

}  // namespace warpgauge::bench
