#pragma once

#include <string_view>

#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {

/// As results have it, such as "out-of-bounds".
std::string_view cause_name(Cause cause);

/// Whether the cause is a condition without which the case passes, and not just what a check saw.
bool is_condition(Cause cause);

/// The failure put down to that condition, if there is one. Its message then starts with the reason
/// and the usual fix.
Outcome blamed_on(Cause condition, Outcome failure, bool is_workload = true);

/// Whether it says nothing against the variant on other inputs and paths.
bool is_undeclared_limit(const core::Failure& failure);

}  // namespace warpgauge::bench
