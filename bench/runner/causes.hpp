#pragma once

#include <string>

#include "warpgauge/bench/shrink.hpp"

namespace warpgauge::bench {

/// Runs a failed case again, with one condition changed at a time. Returns sentences that name the
/// condition without which it passes, and the usual fix, or nothing if there is no such condition.
std::string find_cause(const Registry& registry, const RunCase& run, const CaseResult& failing);

}  // namespace warpgauge::bench
