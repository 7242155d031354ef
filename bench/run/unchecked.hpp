// A variant that `verify` never ran must not look as if it had passed.
#pragma once

#include "warpgauge/bench/plan.hpp"

namespace warpgauge::bench {

/// A variant's code for the GPU and its code for the CPU say nothing about each other.
using VariantSide = std::tuple<std::string, std::string, bool>;
VariantSide code_of(const core::CaseId& id);

/// Throws UsageError for a variant that the selection names, and that has no case in the plan.
void require_named_variants(const Plan& plan, const Selection& selection);

/// Adds a failure for each variant whose cases were all skipped, or empty.
void fail_unchecked_variants(core::Results& results);

}  // namespace warpgauge::bench
