#pragma once

#include "problem/array.hpp"

// Each of these returns the same values in another layout, in memory of their own with zeros in any
// gaps. A last dimension of two elements stays in one piece.

namespace warpgauge::bench {

/// As a slice of rows that have that many more elements.
Array with_wider_rows(const Array& array, std::int64_t more);
/// With the last two dimensions swapped in memory.
Array transposed(const Array& array);
/// With the two before the last swapped, as heads and tokens often are.
Array permuted(const Array& array);
/// As every second element.
Array stepped(const Array& array);
/// Dense and aligned, but not at the start of its memory.
Array starting_late(const Array& array);
/// Dense, and one element off an aligned address.
Array misaligned(const Array& array);
/// The exception: every row is the first one, with a stride of zero.
Array broadcast(const Array& array);

}  // namespace warpgauge::bench
