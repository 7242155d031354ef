#pragma once

#include "problem/scans.hpp"

// What a kernel may rely on in an input, as far as the values show it. An input that is derived
// from another keeps these properties, or a right kernel could fail on it. Each function takes a
// dense array of numbers, and brings at most a sample of it to the host.

namespace warpgauge::bench {

/// The extent of the first dimension that has more than one index, or 1.
std::int64_t rows_of(const Array& array);
/// The extent of the last dimension, or 1.
std::int64_t columns_of(const Array& array);

bool has_both_signs(const Array& array);

/// Whether its values tend to rise or to fall from row to row, as in sorted runs, or are grouped.
bool has_ordered_rows(const Array& array);
/// The same from column to column, as in sorted rows or the corners of boxes.
bool has_ordered_columns(const Array& array);

/// Whether it ends in square matrices that are symmetric, triangular or banded, or peak on the
/// diagonal.
bool has_special_matrices(const Array& array);
/// What sums to one in each row, if anything does.
std::optional<Summand> norm_of_rows(const Array& array);
/// Whether the values, their squares or their exponentials sum to one in each row or each column.
/// Or whether it starts or ends with exactly one, as a unit diagonal or a CDF does.
bool is_normalised(const Array& array);

/// Whether no element is above its own index, or none below it, as with the parents in a tree.
bool points_one_way(const Array& array);
/// Whether its whole numbers differ from each other more than chance would have them.
bool is_distinct_by_design(const Array& array);
/// Whether its whole numbers add up to the rows or the size of one of the others.
bool holds_lengths_of(const Array& array, const Arrays& others);

/// Whether it is a lower or an upper bound for each element of one of the others.
bool bounds_another(const Array& array, const Arrays& others);

/// Whether nothing above speaks against giving one element the value of another.
bool may_repeat_values(const Array& array, const Arrays& others);

}  // namespace warpgauge::bench
