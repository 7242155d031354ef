#pragma once

#include "trial/controls.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

/// As find_condition, for a workload's case, which also has smaller relatives.
Cause find_cause(const Registry& registry, const RunCase& run, const CaseResult& failing);

}  // namespace warpgauge::bench
