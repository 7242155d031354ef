#include "problem/example.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "problem/changes.hpp"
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

bool has_extent(const Arrays& arrays, double extent) {
  return std::ranges::any_of(arrays, [&](const Array& array) {
    return std::ranges::count(array.axes, extent, &Shape::Axis::extent) > 0;
  });
}

std::vector<Dimension> dimensions_of(const Example& example) {
  std::vector<Dimension> all;
  for (std::size_t i = 0; i < example.arrays.size(); ++i) {
    const Array& array = example.arrays[i];
    const bool counts_segments =
        array.axes.size() == 1 && has_index_type(array) &&
        has_extent(example.arrays, static_cast<double>(array.size() - 1)) &&
        holds_offsets(densely(array), example.arrays);
    const std::int64_t extra = counts_segments ? 1 : 0;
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

std::vector<std::int64_t> integers_in(const Array& dense) {
  const Array wide = on_host(converted(dense, detail::element_info<std::int64_t>()));
  const auto* first = reinterpret_cast<const std::int64_t*>(wide.data);
  return {first, first + wide.size()};
}

void store_integers(std::vector<std::int64_t> values, const Array& dense) {
  const Array wide{.name = {},
                   .data = reinterpret_cast<std::byte*>(values.data()),
                   .element = detail::element_info<std::int64_t>(),
                   .axes = dense.axes};
  store(converted(wide, dense.element), dense);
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

/// Scales the positive values so that `high` becomes `top`. With `keeps_apart`, they stay distinct
/// if there is room.
void rescale_indices(const Array& dense, std::int64_t high, std::int64_t top, bool keeps_apart) {
  std::vector<std::int64_t> values = integers_in(dense);
  std::vector<std::int64_t*> rising;
  rising.reserve(values.size());
  for (std::int64_t& value : values) rising.push_back(&value);
  keeps_apart = keeps_apart && std::ssize(values) <= top + 1;
  if (keeps_apart) std::ranges::sort(rising, {}, [](const std::int64_t* value) { return *value; });
  std::int64_t least = 0;
  std::int64_t still_to_come = std::ssize(values);
  for (std::int64_t* value : rising) {
    --still_to_come;
    if (*value < 0) continue;  // It marks padding.
    const auto scaled = static_cast<std::int64_t>(static_cast<long double>(*value) * top / high);
    // A length of zero would be a new kind of input.
    const std::int64_t positive = std::max(scaled, std::min({*value, top, std::int64_t{1}}));
    *value = keeps_apart ? std::clamp(scaled, least, top - still_to_come) : positive;
    least = *value + 1;
  }
  store_integers(std::move(values), dense);
}

/// Nothing tells which size an index is bound by, so it shrinks with each one that does.
void fit_indices(const Array& dense, const Array& before, const Example& example,
                 const std::set<std::pair<std::int64_t, std::int64_t>>& changes) {
  constexpr double largest_index = 0x1p40;
  const double highest = finite_range(before).high;
  if (highest < 1 || highest > largest_index) return;
  const auto high = static_cast<std::int64_t>(highest);
  const bool are_offsets = holds_offsets(before, example.arrays);
  const bool keeps_apart = !are_offsets && is_distinct(before);
  std::int64_t top = high;
  for (const auto& [from, to] : changes) {
    if (are_offsets && high == from) top = to;
    if (are_offsets || to > from) continue;
    const std::int64_t fewest = high <= from ? 0 : keeps_apart ? dense.size() - 1 : 1;
    const std::int64_t scaled = top == from ? to : ceil_div((top + 1) * to, from) - 1;
    top = std::min(top, std::max(scaled, fewest));
  }
  if (top == 0 && finite_range(before).low > 0) {
    throw Unsupported(before.name +
                      " could hold indices or lengths, and no value is right for both");
  }
  if (top != high) rescale_indices(dense, high, top, keeps_apart);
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
  if (!are_offsets) return measures;
  std::vector<std::int64_t> gaps = integers_in(densely(array));
  std::adjacent_difference(gaps.begin(), gaps.end(), gaps.begin());
  measures.insert(measures.end(), {array.size() - 1, std::ranges::max(gaps)});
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
  std::set<std::pair<std::int64_t, std::int64_t>> changes;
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
    if (has_index_type(dense)) fit_indices(dense, before, example, changes);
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

bool has_index_type(const Array& array) {
  return array.element.is_integer() && array.element.bytes >= 4;
}

bool holds_offsets(const Array& array, const Arrays& others) {
  if (!has_index_type(array) || array.axes.size() != 1 || array.size() < 2) return false;
  const double last = value_at(array, array.size() - 1);
  return value_at(array, 0) == 0 && has_extent(others, last) && is_sorted(array);
}

bool is_distinct(const Array& array) {
  std::vector<std::int64_t> values = integers_in(array);
  std::erase_if(values, [](std::int64_t value) { return value < 0; });  // These mark padding.
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) == values.end();
}

}  // namespace warpgauge::bench
