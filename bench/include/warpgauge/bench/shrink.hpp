#pragma once

#include <functional>

#include "warpgauge/bench/job.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

/// Runs one case, as `Supervisor::run` does.
using RunCase = std::function<Outcome(const Job&, const Case&)>;

/// Bisects each of a wrong case's sizes down to one that fails with the same symptom, while the
/// next smaller does not. A crash, a hang and a case that reads a file come back as they are. No
/// smaller size is started after five seconds, so a large case may only be narrowed in part.
CaseResult shrink(const Registry& registry, const RunCase& run, CaseResult failing);

}  // namespace warpgauge::bench
