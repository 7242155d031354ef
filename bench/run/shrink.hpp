#pragma once

#include "trial/controls.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

/// Bisects each of a wrong case's sizes down to one that fails with the same cause, while the
/// next smaller does not. A crash, a hang and a case that reads a file come back as they are. No
/// smaller size is started after five seconds, so a large case may only be narrowed in part.
CaseResult shrink(const WorkloadEntry& workload, const RunCase& run, CaseResult failing);

}  // namespace warpgauge::bench
