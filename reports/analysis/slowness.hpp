#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/runs.hpp"

namespace warpgauge::reports {

/// One sentence on why a case is far from its limit or from the contest's winner. Nothing if it is
/// not, or if its kernels and counters do not tell.
std::string diagnosis_of(const Contest& contest, const PooledCase& entry);

/// The same for each row of the results, of which `runs` is the analysis.
std::vector<std::string> diagnoses_of(const core::Results& results, std::span<const Run> runs);

}  // namespace warpgauge::reports
