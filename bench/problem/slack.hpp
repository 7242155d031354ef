#pragma once

#include <span>

#include "problem/dataset.hpp"

// How outputs are judged on an input that was varied from an example. The example has judged their
// precision, so these look for gross errors only.

namespace warpgauge::bench {

/// For inputs that are varied from this one. `allowances` has one for all outputs, or one for each.
Slacks slacks_for(const Dataset& example, std::span<const Allowance> allowances = {});

/// Why the reference's answer leaves no verdict on a varied input, if it does.
std::optional<std::string> flaw_in_answer(const Dataset& varied);

/// Throws WrongResult for a finite number where the answer has a NaN that comes from the inputs.
void require_nans(const Dataset& data, const Arrays& got);

}  // namespace warpgauge::bench
