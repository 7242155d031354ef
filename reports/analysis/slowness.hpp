#pragma once

#include <string>

#include "analysis/runs.hpp"

namespace warpgauge::reports {

/// One sentence on why a case is far from its limit or from the contest's winner. Nothing if it is
/// not, or if its kernels and counters do not tell.
std::string diagnosis_of(const Contest& contest, const PooledCase& entry);

}  // namespace warpgauge::reports
