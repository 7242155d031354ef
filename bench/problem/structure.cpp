#include "problem/structure.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <set>

#include "problem/scans.hpp"

namespace warpgauge::bench {
namespace {

constexpr std::int64_t enough_to_tell = 1 << 16;  // elements
constexpr std::array summands{Summand::value, Summand::square, Summand::exponential};

auto indices_below(std::int64_t end) {
  return std::views::iota(std::int64_t{0}, std::max<std::int64_t>(end, 0));
}

/// Enough elements to tell, from `first` on.
Array sample_of(const Array& array, std::int64_t first = 0) {
  return on_host(array.part({first, std::min(enough_to_tell, array.size() - first)}));
}

/// Compares elements with those `distance` further on, within each run of `length` elements.
bool has_trend(const Array& array, std::int64_t distance, std::int64_t length) {
  if (distance >= array.size()) return false;
  const Array earlier = sample_of(array);
  const Array later = sample_of(array, distance);
  double rises = 0;
  double falls = 0;
  for (const std::int64_t i : indices_below(later.size())) {
    if (i % length + distance >= length) continue;
    rises += earlier.exact_at(i) < later.exact_at(i) ? 1 : 0;
    falls += earlier.exact_at(i) > later.exact_at(i) ? 1 : 0;
  }
  constexpr double deviations = 4;
  constexpr double fewest_in_one_direction = 6;
  const double lead = std::abs(rises - falls);
  return lead > deviations * std::sqrt(rises + falls) ||
         (lead == rises + falls && lead >= fewest_in_one_direction);
}

/// `lines` steps from one line to the next, and `along` from one of its elements to the next.
bool lines_sum_to_one(const Array& array, Shape::Axis lines, Shape::Axis along, Summand summand) {
  constexpr std::int64_t most_lines = 64;
  const std::int64_t tried =
      std::min({lines.extent, most_lines, ceil_div(enough_to_tell, along.extent)});
  return std::ranges::all_of(indices_below(tried), [&](std::int64_t index) {
    Array line = array.part({index * lines.stride, 1});
    line.axes = {along};
    return std::abs(sum_of(densely(line), summand) - 1) < 0.01;
  });
}

/// Evenly spread rows of an array's first square matrix, with the same columns. They are symmetric
/// or triangular if it is.
Array sample_of_matrix(const Array& array) {
  constexpr std::int64_t longest_side = 256;
  const std::int64_t side = columns_of(array);
  const std::int64_t step = ceil_div(side, longest_side);
  Array matrix = array;
  matrix.axes.erase(matrix.axes.begin(), matrix.axes.end() - 2);
  for (Shape::Axis& axis : matrix.axes) axis = {ceil_div(side, step), axis.stride * step};
  return on_host(matrix);
}

/// Whether equal values stand together, in runs that never come back.
bool is_grouped(const Array& array) {
  const Array sample = sample_of(array);
  const std::int64_t size = sample.size();
  std::set<double> seen;
  for (const std::int64_t i : indices_below(size)) {
    const double value = sample.real_at(i);
    const bool starts_run = i == 0 || value != sample.real_at(i - 1);
    if (std::isnan(value) || (starts_run && !seen.insert(value).second)) return false;
  }
  return seen.size() > 1 && 2 * std::ssize(seen) <= size;
}

}  // namespace

std::int64_t rows_of(const Array& array) {
  const auto axis = std::ranges::find_if(array.axes, [](auto each) { return each.extent > 1; });
  return axis == array.axes.end() ? 1 : axis->extent;
}

std::int64_t columns_of(const Array& array) {
  return array.axes.empty() ? 1 : array.axes.back().extent;
}

bool has_both_signs(const Array& array) {
  const ValueRange range = finite_range(array);
  return range.low < 0 && range.high > 0;
}

bool has_ordered_rows(const Array& array) {
  if (array.size() < 2) return false;
  return has_trend(array, array.size() / rows_of(array), array.size()) || is_grouped(array) ||
         (is_sorted(array) && value_at(array, 0) != value_at(array, array.size() - 1));
}

bool has_ordered_columns(const Array& array) {
  // A box's second corner may follow its first after one, two or three coordinates.
  return std::ranges::any_of(std::array{1, 2, 3}, [&](int distance) {
    return distance < columns_of(array) && has_trend(array, distance, columns_of(array));
  });
}

bool has_special_matrices(const Array& array) {
  // A complex number is two elements, and the real parts tell enough.
  if (array.axes.size() > 2 && columns_of(array) == 2) {
    Array real_parts = array;
    real_parts.axes.pop_back();
    if (has_special_matrices(real_parts)) return true;
  }
  if (array.axes.size() < 2 || array.size() < 2 || columns_of(array) < 2 ||
      array.axes[array.axes.size() - 2].extent != columns_of(array)) {
    return false;
  }
  const Array matrix = sample_of_matrix(array);
  const std::int64_t side = columns_of(matrix);
  const auto at = [&](std::int64_t row, std::int64_t column) {
    return matrix.real_at(row * side + column);
  };
  const auto below_diagonal = [&](const auto& holds) {
    return std::ranges::all_of(indices_below(side), [&](std::int64_t row) {
      return std::ranges::all_of(indices_below(row), std::bind_front(holds, row));
    });
  };
  const bool is_banded =
      at(0, side - 1) == 0 && at(side - 1, 0) == 0 &&
      std::ranges::all_of(indices_below(side), [&](std::int64_t i) { return at(i, i) != 0; });
  constexpr double rounding = 1e-2;
  return is_banded || below_diagonal([&](auto i, auto j) { return at(i, j) == at(side - 1, 0); }) ||
         below_diagonal([&](auto i, auto j) { return at(j, i) == at(0, side - 1); }) ||
         below_diagonal([&](auto i, auto j) { return std::abs(at(i, j)) < std::abs(at(i, i)); }) ||
         below_diagonal([&](auto i, auto j) {
           const double gap = std::abs(std::abs(at(i, j)) - std::abs(at(j, i)));
           return gap <= rounding * std::abs(at(i, j));
         });
}

std::optional<Summand> norm_of_rows(const Array& array) {
  const std::int64_t columns = columns_of(array);
  for (const Summand term : summands) {
    if (lines_sum_to_one(array, {array.size() / columns, columns}, {columns, 1}, term)) return term;
  }
  return std::nullopt;
}

bool is_normalised(const Array& array) {
  if (array.size() == 0) return false;
  if (value_at(array, 0) == 1 || value_at(array, array.size() - 1) == 1) return true;
  const std::int64_t columns = columns_of(array);
  return norm_of_rows(array) || std::ranges::any_of(summands, [&](const Summand term) {
           return lines_sum_to_one(array, {columns, 1}, {array.size() / columns, columns}, term);
         });
}

bool points_one_way(const Array& array) {
  const Array sample = sample_of(array);
  const auto indices = indices_below(sample.size());
  const auto ahead = [&](std::int64_t i) { return sample.exact_at(i) - i; };
  const double largest = finite_range(array).high;
  const auto size = static_cast<double>(array.size());
  // Small numbers, such as a mask's, stay below their indices without pointing anywhere.
  if (4 * largest <= size || largest > size) return false;
  return std::ranges::all_of(indices, [&](std::int64_t i) { return ahead(i) <= 0; }) ||
         std::ranges::all_of(indices, [&](std::int64_t i) { return ahead(i) >= 0; });
}

bool is_distinct_by_design(const Array& array) {
  const Array sample = sample_of(array);
  std::vector<long double> values;
  for (const std::int64_t i : indices_below(sample.size())) {
    if (!std::isnan(sample.exact_at(i))) values.push_back(sample.exact_at(i));
  }
  std::ranges::sort(values);
  if (values.empty() || std::ranges::adjacent_find(values) != values.end()) return false;
  const auto count = static_cast<long double>(values.size());
  const long double range = values.back() - values.front() + 1;
  const long double equal_pairs_by_chance = count * (count - 1) / 2 / range;
  return range == count || equal_pairs_by_chance > 4;
}

bool holds_lengths_of(const Array& array, const Arrays& others) {
  const long double sum = sum_of(array);
  return std::ranges::any_of(others, [&](const Array& other) {
    return other.data != array.data && (sum == other.size() || sum == rows_of(other));
  });
}

bool bounds_another(const Array& array, const Arrays& others) {
  return std::ranges::any_of(others, [&](const Array& other) {
    if (other.data == array.data || other.element.as_real == nullptr ||
        !same_shapes({array}, {other})) {
      return false;
    }
    const Array ours = sample_of(array);
    const Array theirs = sample_of(other);
    const auto indices = indices_below(ours.size());
    const auto gap = [&](std::int64_t i) { return ours.real_at(i) - theirs.real_at(i); };
    return std::ranges::all_of(indices, [&](std::int64_t i) { return gap(i) <= 0; }) ||
           std::ranges::all_of(indices, [&](std::int64_t i) { return gap(i) >= 0; });
  });
}

bool may_repeat_values(const Array& array, const Arrays& others) {
  if (has_ordered_rows(array) || has_ordered_columns(array) || has_special_matrices(array)) {
    return false;
  }
  if (holds_fractions(array)) return !is_normalised(array);
  return !is_distinct_by_design(array) && !points_one_way(array) &&
         !holds_lengths_of(array, others);
}

}  // namespace warpgauge::bench
