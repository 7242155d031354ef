#pragma once

#include <functional>
#include <optional>

#include "problem/case_failure.hpp"

// The failures of a variant whose first call was right.

namespace warpgauge::bench {

/// Whether only the outputs' values are at fault, and no memory was damaged.
bool is_about_outputs(const CaseFailure& wrong);

WrongResult on_later_call(const WrongResult& wrong, bool is_from_graph = false);
WrongResult on_fresh_input(const CaseFailure& failure, std::string_view remark = {});

/// Runs `work`, and returns what the variant threw, if it threw anything of its own.
std::optional<CaseFailure> exception_from(const std::function<void()>& work);

}  // namespace warpgauge::bench
