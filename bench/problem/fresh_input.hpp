#pragma once

#include <optional>
#include <vector>

#include "problem/dataset.hpp"

// Other contents for the same buffers, where no generator can make them. They show a variant that
// remembers an answer, or a part of the work.

namespace warpgauge::bench {

bool have_same_answer(const Dataset& first, const Dataset& second);

/// Inputs with other signs, order and integers that the reference accepts. There may be none. If
/// any has another answer, the last one does.
std::vector<Dataset> derive_fresh_datasets(const Dataset& first);

/// The input with positive values in each array of zeros that is updated in place, since zeros hide
/// the difference between adding and overwriting. Nothing if there is no such array.
std::optional<Dataset> with_zeros_filled(const Dataset& first);

/// Whether the answer stays the same when one of the arrays of fractions that are only read
/// changes.
bool ignores_an_input(const Dataset& data);

/// `fresh`, but with the first values in each array that the reference ignores. Nothing if there is
/// no such array.
std::optional<Dataset> with_ignored_arrays_restored(const Dataset& first, const Dataset& fresh);

}  // namespace warpgauge::bench
