#pragma once

#include <vector>

#include "problem/dataset.hpp"

// Other contents for the same buffers, where no generator can make them. They show a variant that
// remembers an answer, or a part of the work.

namespace warpgauge::bench {

bool have_same_answer(const Dataset& first, const Dataset& second);

/// Inputs with other signs, order and integers that the reference accepts. There may be none. If
/// any has another answer, the last one does.
std::vector<Dataset> derive_fresh_datasets(const Dataset& first);

/// Whether the reference ignores one of the arrays that `fresh` changed. That array may follow from
/// the others, as a saved mean does, and then a variant is right to rely on it.
bool has_redundant_array(const Dataset& first, const Dataset& fresh);

}  // namespace warpgauge::bench
