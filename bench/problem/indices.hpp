#pragma once

#include <cstdint>
#include <set>
#include <utility>

#include "problem/array.hpp"

// Arrays whose values may point into other arrays, and must stay in range when those are resized.

namespace warpgauge::bench {

/// Whether its type is one that indices have.
bool has_index_type(const Array& array);
/// Whether this dense array rises from zero to an extent of one of the others.
bool holds_offsets(const Array& array, const Arrays& others);
/// Whether no two elements of this dense array are equal.
bool is_distinct(const Array& array);
/// Whether it holds offsets, with a segment for each index along a dimension of one of the others.
bool bounds_segments_of(const Array& array, const Arrays& others);
/// The largest step in these dense offsets.
std::int64_t longest_segment(const Array& offsets);

/// Each is an old extent, and the new one.
using ExtentChanges = std::set<std::pair<std::int64_t, std::int64_t>>;

/// Brings the values of `dense` into range. It was made from `before`, which stood among `others`.
/// Nothing tells which size an index is bound by, so it shrinks with each one that does. If no
/// value would fit, that is Unsupported.
void fit_indices(const Array& dense, const Array& before, const Arrays& others,
                 const ExtentChanges& changes);

}  // namespace warpgauge::bench
