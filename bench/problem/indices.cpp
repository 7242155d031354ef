#include "problem/indices.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "problem/changes.hpp"
#include "problem/scans.hpp"

namespace warpgauge::bench {
namespace {

bool has_extent(const Arrays& arrays, double extent) {
  return std::ranges::any_of(arrays, [&](const Array& array) {
    return std::ranges::count(array.axes, extent, &Shape::Axis::extent) > 0;
  });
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

}  // namespace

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

bool bounds_segments_of(const Array& array, const Arrays& others) {
  return array.axes.size() == 1 && has_index_type(array) &&
         has_extent(others, static_cast<double>(array.size() - 1)) &&
         holds_offsets(densely(array), others);
}

std::int64_t longest_segment(const Array& offsets) {
  std::vector<std::int64_t> gaps = integers_in(offsets);
  std::adjacent_difference(gaps.begin(), gaps.end(), gaps.begin());
  return std::ranges::max(gaps);
}

void fit_indices(const Array& dense, const Array& before, const Arrays& others,
                 const ExtentChanges& changes) {
  constexpr double largest_index = 0x1p40;
  const double highest = finite_range(before).high;
  if (highest < 1 || highest > largest_index) return;
  const auto high = static_cast<std::int64_t>(highest);
  const bool are_offsets = holds_offsets(before, others);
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

}  // namespace warpgauge::bench
