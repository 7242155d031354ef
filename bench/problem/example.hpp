#pragma once

#include <map>
#include <string>

#include "problem/array.hpp"

// The arguments of one call, and the same arguments at other sizes.

namespace warpgauge::bench {

struct Example {
  Arrays arrays;
  /// The whole numbers among the other arguments. One that equals a size goes along with it.
  std::vector<std::int64_t> numbers{};
  std::vector<double> scalars{};  // the floating-point ones
};

/// Dimensions that change together.
struct SizeGroup {
  /// "512" for every dimension of that extent, or "512@1" for those that come second in an array.
  std::string name;
  std::int64_t extent = 0;
  bool may_grow = true;
  bool may_change = true;  // An array's values may rely on it, as lengths that add up to it do.
};

/// New extents, by the names of their sizes.
using Sizes = std::map<std::string, std::int64_t>;

/// The size's extent among those, which is its own if they leave it out.
std::int64_t extent_in(const Sizes& sizes, const SizeGroup& size);
Sizes with_extent(Sizes sizes, const SizeGroup& size, std::int64_t extent);

/// The leading ones come first.
std::vector<SizeGroup> sizes_of(const Example& example);
/// The same dimensions, told apart by their place. It is empty if all have the same one.
std::vector<SizeGroup> parts_of(const Example& example, const SizeGroup& size);

/// The length of the largest array at those sizes.
double most_elements(const Example& example, const Sizes& sizes);

/// Arrays are cut short, or filled up with their own rows. Indices shrink with the sizes, rows keep
/// their norm, and offsets keep their ends. An unknown name is a UsageError. If indices would not
/// fit, that is Unsupported.
Example resized(const Example& example, const Sizes& sizes);
/// Copies of all the arrays, in which those with that size repeat.
Example tiled(const Example& example, const SizeGroup& size, std::int64_t times);
/// The example with these arrays, and with the numbers that go with them.
Example with_arrays(const Example& example, Arrays arrays);

/// The number of dimensions, less a last one of two elements: the parts of a complex number, or a
/// point.
std::size_t rank_of(const Array& array);
/// An uninitialised array with these extents and no gaps, whose strides are ordered as `like`'s.
Array empty_in_order_of(const Array& like, const std::vector<std::int64_t>& extents);

}  // namespace warpgauge::bench
