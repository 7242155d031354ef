#pragma once

#include <cmath>
#include <optional>

#include "problem/array.hpp"

// What one pass over a dense array of numbers tells. The pass runs where the array lives.

namespace warpgauge::bench {

/// The least and the greatest of an array's finite values.
struct ValueRange {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};
ValueRange finite_range(const Array& array);

bool holds_fractions(const Array& array);
bool holds_nan(const Array& array);
bool is_finite(const Array& array);
/// Whether each element is at least the one before it, or each at most.
bool is_sorted(const Array& array);

enum class Summand { value, square, exponential, finite_size };
double sum_of(const Array& array, Summand summand = Summand::value);

// The rest take two arrays of one size, which may be in different kinds of memory.

/// The sum of |first - second| over that of |first|. It is NaN if only `first` is finite somewhere.
double relative_distance(const Array& first, const Array& second);
/// Whether an element differs by more than that share of the second's. Integers must be equal.
bool any_differs(const Array& first, const Array& second, double share);
/// The offset of the first byte that differs.
std::optional<std::int64_t> first_different_byte(const Array& first, const Array& second);

}  // namespace warpgauge::bench
