// A variant that `verify` never ran must not look as if it had passed.
#pragma once

#include "warpgauge/bench/plan.hpp"

namespace warpgauge::bench {

/// Throws UsageError for a variant that the selection names, and that has no case in the plan.
void require_named_variants(const Plan& plan, const Selection& selection);

/// Adds a failure for each variant whose cases were all skipped, or empty.
void fail_unchecked_variants(core::Results& results);

}  // namespace warpgauge::bench
