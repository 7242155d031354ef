#include "problem/example.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "problem/changes.hpp"
#include "problem/indices.hpp"
#include "problem/scans.hpp"
#include "problem/structure.hpp"
#include "warpgauge/bench/random.hpp"
#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {
namespace {

/// One dimension of one array.
struct Dimension {
  std::size_t array;
  std::size_t axis;
  std::int64_t extent;     // of its size
  std::int64_t extra = 0;  // Offsets have one element more than there are segments.

  std::string name() const { return std::to_string(extent); }
  std::string name_by_place() const { return fmt::format("{}@{}", extent, axis); }
  bool belongs_to(const std::string& size) const {
    return size == name() || size == name_by_place();
  }
  std::int64_t extent_at(const Sizes& sizes) const {
    for (const auto& [size, changed] : sizes) {
      if (belongs_to(size)) return changed;
    }
    return extent;
  }
};

std::vector<Dimension> dimensions_of(const Example& example) {
  std::vector<Dimension> all;
  for (std::size_t i = 0; i < example.arrays.size(); ++i) {
    const Array& array = example.arrays[i];
    const std::int64_t extra = bounds_segments_of(array, example.arrays) ? 1 : 0;
    for (std::size_t axis = 0; axis < rank_of(array); ++axis) {
      const std::int64_t extent = array.axes[axis].extent - extra;
      if (extent > 1) all.push_back({i, axis, extent, extra});
    }
  }
  std::ranges::stable_sort(all, {}, [&](const Dimension& each) {
    return std::pair(rank_of(example.arrays[each.array]) == 1, each.axis);
  });
  return all;
}

/// A constant array looks symmetric, sorted and much else, and stays so at any size.
bool can_have_structure(const Array& dense) {
  if (dense.element.as_real == nullptr) return false;
  const ValueRange range = finite_range(dense);
  return range.low < range.high || !is_finite(dense);
}

/// The index that each new one takes its value from. Arrays of one size stay in step.
std::vector<std::int64_t> sources_along(const Array& dense, std::size_t axis, std::int64_t extent) {
  const std::int64_t before = dense.axes[axis].extent;
  const bool is_ordered = can_have_structure(dense) && !has_special_matrices(dense) &&
                          ((axis == 0 && has_ordered_rows(dense)) ||
                           (axis + 1 == dense.axes.size() && has_ordered_columns(dense)));
  std::vector<std::int64_t> sources(extent);
  for (std::int64_t i = 0; i < extent; ++i) {
    if (is_ordered) {
      sources[i] = i * (before - 1) / std::max<std::int64_t>(extent - 1, 1);
    } else {
      sources[i] = i < before ? i : static_cast<std::int64_t>(Dice(i).bits() % before);
    }
  }
  return sources;
}

/// Makes each row sum to one again.
void normalise_rows(const Array& dense, Summand norm) {
  const Array copy = on_host(dense);
  const std::int64_t columns = dense.axes.back().extent;
  parallel_for(dense.size() / columns, [&](std::int64_t number) {
    const Array row = copy.part({number * columns, columns});
    const double sum = sum_of(row, norm);
    for (std::int64_t i = 0; i < columns; ++i) {
      const double value = row.real_at(i);
      const double scaled = value / (norm == Summand::square ? std::sqrt(sum) : sum);
      row.set_exact(i, norm == Summand::exponential ? value - std::log(sum) : scaled);
    }
  });
  if (copy.data != dense.data) store(copy, dense);
}

/// What a number among the arguments may stand for.
std::vector<std::int64_t> measures_of(const Array& array, bool are_offsets) {
  std::vector<std::int64_t> measures = array.extents();
  measures.push_back(array.size());
  if (are_offsets) {
    measures.insert(measures.end(), {array.size() - 1, longest_segment(densely(array))});
  }
  return measures;
}

void require_known_sizes(const std::vector<Dimension>& dimensions, const Sizes& sizes) {
  std::set<std::string> known;
  for (const Dimension& each : dimensions) known.insert({each.name(), each.name_by_place()});
  for (const auto& [name, extent] : sizes) {
    if (!known.contains(name)) throw unknown_name("size", name, {known.begin(), known.end()});
    if (extent < 1) throw UsageError(fmt::format("the size {} must be at least 1", name));
  }
}

}  // namespace

std::int64_t extent_in(const Sizes& sizes, const SizeGroup& size) {
  return sizes.contains(size.name) ? sizes.at(size.name) : size.extent;
}

Sizes with_extent(Sizes sizes, const SizeGroup& size, std::int64_t extent) {
  sizes[size.name] = extent;
  if (extent == size.extent) sizes.erase(size.name);
  return sizes;
}

std::vector<SizeGroup> sizes_of(const Example& example) {
  std::set<std::int64_t> must_stay;
  std::set<std::int64_t> must_not_grow;
  for (const Array& array : example.arrays) {
    const Array dense = densely(array);
    if (array.axes.empty() || dense.element.as_real == nullptr) continue;
    const std::int64_t last = array.axes.back().extent;
    if (has_index_type(dense) && holds_lengths_of(dense, example.arrays)) {
      must_stay.insert({last, static_cast<std::int64_t>(sum_of(dense))});
    }
    if (!can_have_structure(dense)) continue;
    if (holds_fractions(dense) && is_normalised(dense) && !norm_of_rows(dense))
      must_stay.insert(last);
    if (has_special_matrices(dense)) must_not_grow.insert(last);
  }
  std::vector<SizeGroup> sizes;
  for (const Dimension& each : dimensions_of(example)) {
    if (std::ranges::count(sizes, each.extent, &SizeGroup::extent) > 0) continue;
    sizes.push_back({each.name(), each.extent, !must_not_grow.contains(each.extent),
                     !must_stay.contains(each.extent)});
  }
  return sizes;
}

std::vector<SizeGroup> parts_of(const Example& example, const SizeGroup& size) {
  std::vector<SizeGroup> parts;
  for (const Dimension& each : dimensions_of(example)) {
    if (each.name() != size.name) continue;
    if (std::ranges::count(parts, each.name_by_place(), &SizeGroup::name) > 0) continue;
    parts.push_back({each.name_by_place(), size.extent, size.may_grow});
  }
  return parts.size() > 1 && size.may_grow ? parts : std::vector<SizeGroup>{};
}

double most_elements(const Example& example, const Sizes& sizes) {
  std::vector<double> lengths;
  for (const Array& array : example.arrays) lengths.push_back(static_cast<double>(array.size()));
  for (const Dimension& each : dimensions_of(example)) {
    lengths[each.array] *=
        static_cast<double>(each.extent_at(sizes)) / static_cast<double>(each.extent);
  }
  return std::ranges::max(lengths);
}

Example resized(const Example& example, const Sizes& sizes) {
  std::vector<Dimension> changed = dimensions_of(example);
  require_known_sizes(changed, sizes);
  std::erase_if(changed, [&](const auto& each) { return each.extent_at(sizes) == each.extent; });
  // Arrays shrink before they grow, so that they never take more memory than they need.
  std::ranges::stable_partition(
      changed, [&](const auto& each) { return each.extent_at(sizes) < each.extent; });
  ExtentChanges changes;
  for (const Dimension& each : changed) changes.emplace(each.extent, each.extent_at(sizes));

  Arrays arrays = example.arrays;
  for (std::size_t i = 0; i < arrays.size() && !changes.empty(); ++i) {
    const bool is_resized = std::ranges::count(changed, i, &Dimension::array) > 0;
    if (!is_resized && !has_index_type(arrays[i])) continue;
    const Array before = densely(arrays[i]);
    Array dense = is_resized ? before : dense_copy(before);
    for (const Dimension& each : changed) {
      if (each.array != i) continue;
      const std::int64_t extent = each.extent_at(sizes) + each.extra;
      dense = taken_along(dense, each.axis, sources_along(before, each.axis, extent));
    }
    if (has_index_type(dense)) fit_indices(dense, before, example.arrays, changes);
    if (holds_fractions(before) && !dense.axes.empty() &&
        dense.axes.back().extent != before.axes.back().extent) {
      if (const std::optional<Summand> norm = norm_of_rows(before)) normalise_rows(dense, *norm);
    }
    arrays[i] = empty_in_order_of(arrays[i], dense.extents());
    store(dense, arrays[i]);
  }
  return with_arrays(example, std::move(arrays));
}

Example tiled(const Example& example, const SizeGroup& size, std::int64_t times) {
  const std::vector<Dimension> dimensions = dimensions_of(example);
  Arrays arrays;
  for (std::size_t i = 0; i < example.arrays.size(); ++i) {
    // A new dimension with no stride reads the same elements again and again.
    Array repeating = example.arrays[i];
    std::vector<std::int64_t> extents = repeating.extents();
    for (const Dimension& each : std::views::reverse(dimensions)) {
      if (each.array != i || !each.belongs_to(size.name)) continue;
      repeating.axes.insert(repeating.axes.begin() + static_cast<int>(each.axis), {times, 0});
      extents[each.axis] *= times;
    }
    copy_elements(repeating, arrays.emplace_back(empty_in_order_of(example.arrays[i], extents)));
  }
  return with_arrays(example, std::move(arrays));
}

Example with_arrays(const Example& example, Arrays arrays) {
  std::map<std::int64_t, std::int64_t> changes;
  for (std::size_t i = 0; i < arrays.size() && !example.numbers.empty(); ++i) {
    const Array& array = example.arrays[i];
    const bool are_offsets = has_index_type(array) && holds_offsets(densely(array), example.arrays);
    const std::vector<std::int64_t> before = measures_of(array, are_offsets);
    const std::vector<std::int64_t> after = measures_of(arrays[i], are_offsets);
    for (std::size_t k = 0; k < before.size(); ++k) {
      if (before[k] != after[k]) changes.emplace(before[k], after[k]);
    }
  }
  Example changed{std::move(arrays), example.numbers, example.scalars};
  for (std::int64_t& number : changed.numbers) {
    if (changes.contains(number)) number = changes.at(number);
  }
  return changed;
}

std::size_t rank_of(const Array& array) {
  const bool ends_in_pair = array.axes.size() > 1 && array.axes.back().extent == 2;
  return array.axes.size() - (ends_in_pair ? 1 : 0);
}

Array empty_in_order_of(const Array& like, const std::vector<std::int64_t>& extents) {
  std::vector<std::size_t> innermost_first(extents.size());
  std::iota(innermost_first.rbegin(), innermost_first.rend(), 0);
  if (!like.is_dense()) {
    std::ranges::stable_sort(innermost_first, {},
                             [&](std::size_t axis) { return std::abs(like.axes[axis].stride); });
  }
  Array array = like;
  std::int64_t elements = 1;
  for (const std::size_t axis : innermost_first) {
    const bool is_broadcast = like.axes[axis].stride == 0 && like.axes[axis].extent > 1;
    array.axes[axis] = {extents[axis], is_broadcast ? 0 : elements};
    if (!is_broadcast) elements *= extents[axis];
  }
  const std::shared_ptr<std::byte> room = allocate_in(like.memory, elements * like.element.bytes);
  return array.moved_to(room.get(), like.memory == Memory::device ? like.memory : Memory::pageable,
                        room);
}

}  // namespace warpgauge::bench
