#include "problem/structure.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <set>

namespace warpgauge::bench {
namespace {

constexpr std::int64_t enough_to_tell = 1 << 16;  // elements

auto indices_below(std::int64_t end) {
  return std::views::iota(std::int64_t{0}, std::max<std::int64_t>(end, 0));
}

std::int64_t columns_of(const Array& array) {
  return array.axes.empty() ? 1 : array.axes.back().extent;
}

/// Compares elements with those `distance` further on, within each run of `length` elements.
bool has_trend(const Array& array, std::int64_t distance, std::int64_t length) {
  double rises = 0;
  double falls = 0;
  for (const std::int64_t i : indices_below(std::min(enough_to_tell, array.size() - distance))) {
    if (i % length + distance >= length) continue;
    rises += array.exact_at(i) < array.exact_at(i + distance) ? 1 : 0;
    falls += array.exact_at(i) > array.exact_at(i + distance) ? 1 : 0;
  }
  constexpr double deviations = 4;
  constexpr double fewest_in_one_direction = 6;
  const double lead = std::abs(rises - falls);
  return lead > deviations * std::sqrt(rises + falls) ||
         (lead == rises + falls && lead >= fewest_in_one_direction);
}

/// `lines` steps from one line to the next, and `along` from one of its elements to the next.
bool lines_sum_to_one(const Array& array, Shape::Axis lines, Shape::Axis along,
                      double (*term)(double)) {
  const std::int64_t tried = std::min(lines.extent, ceil_div(enough_to_tell, along.extent));
  return std::ranges::all_of(indices_below(tried), [&](std::int64_t line) {
    double sum = 0;
    for (const std::int64_t i : indices_below(along.extent)) {
      sum += term(array.real_at(line * lines.stride + i * along.stride));
    }
    return std::abs(sum - 1) < 0.01;
  });
}

/// Whether equal values stand together, in runs that never come back.
bool is_grouped(const Array& array) {
  std::set<double> seen;
  const std::int64_t size = std::min(enough_to_tell, array.size());
  for (const std::int64_t i : indices_below(size)) {
    const bool starts_run = i == 0 || array.real_at(i) != array.real_at(i - 1);
    if (std::isnan(array.real_at(i)) || (starts_run && !seen.insert(array.real_at(i)).second))
      return false;
  }
  return seen.size() > 1 && 2 * std::ssize(seen) <= size;
}

}  // namespace

std::int64_t rows_of(const Array& array) {
  const auto axis = std::ranges::find_if(array.axes, [](auto each) { return each.extent > 1; });
  return axis == array.axes.end() ? 1 : axis->extent;
}

bool holds_fractions(const Array& array) {
  const auto is_fraction = [&](std::int64_t i) {
    return array.real_at(i) > std::floor(array.real_at(i));
  };
  return array.element.is_floating() &&
         std::ranges::any_of(indices_below(array.size()), is_fraction);
}

bool has_both_signs(const Array& array) {
  const auto indices = indices_below(array.size());
  return std::ranges::any_of(indices, [&](std::int64_t i) { return array.real_at(i) < 0; }) &&
         std::ranges::any_of(indices, [&](std::int64_t i) { return array.real_at(i) > 0; });
}

bool is_sorted(const Array& array) {
  const auto value = [&](std::int64_t i) { return array.exact_at(i); };
  return std::ranges::is_sorted(indices_below(array.size()), std::less{}, value) ||
         std::ranges::is_sorted(indices_below(array.size()), std::greater{}, value);
}

bool has_ordered_rows(const Array& array) {
  if (array.size() < 2) return false;
  return has_trend(array, array.size() / rows_of(array), array.size()) || is_grouped(array) ||
         (is_sorted(array) && array.exact_at(0) != array.exact_at(array.size() - 1));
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
    if (has_special_matrices(dense_copy(real_parts))) return true;
  }
  const std::int64_t side = columns_of(array);
  if (array.axes.size() < 2 || array.size() < 2 || side < 2 ||
      array.axes[array.axes.size() - 2].extent != side) {
    return false;
  }
  const auto at = [&](std::int64_t row, std::int64_t column) {
    return array.real_at(row * side + column);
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

bool is_normalised(const Array& array) {
  if (array.size() == 0) return false;
  if (array.real_at(0) == 1 || array.real_at(array.size() - 1) == 1) return true;
  const std::int64_t columns = columns_of(array);
  const std::int64_t rows = array.size() / columns;
  const std::array<double (*)(double), 3> terms{[](double x) { return x; },
                                                [](double x) { return x * x; },
                                                [](double x) { return std::exp(x); }};
  return std::ranges::any_of(terms, [&](const auto term) {
    return lines_sum_to_one(array, {rows, columns}, {columns, 1}, term) ||
           lines_sum_to_one(array, {columns, 1}, {rows, columns}, term);
  });
}

bool points_one_way(const Array& array) {
  const auto indices = indices_below(array.size());
  const auto ahead = [&](std::int64_t i) { return array.exact_at(i) - i; };
  if (array.size() == 0) return false;
  const auto value = [&](std::int64_t i) { return array.exact_at(i); };
  const long double largest = value(std::ranges::max(indices, {}, value));
  // Small numbers, such as a mask's, stay below their indices without pointing anywhere.
  if (4 * largest <= array.size() || largest > array.size()) return false;
  return std::ranges::all_of(indices, [&](std::int64_t i) { return ahead(i) <= 0; }) ||
         std::ranges::all_of(indices, [&](std::int64_t i) { return ahead(i) >= 0; });
}

bool is_distinct_by_design(const Array& array) {
  std::vector<long double> values;
  for (const std::int64_t i : indices_below(std::min(enough_to_tell, array.size()))) {
    if (!std::isnan(array.exact_at(i))) values.push_back(array.exact_at(i));
  }
  std::ranges::sort(values);
  if (values.empty() || std::ranges::adjacent_find(values) != values.end()) return false;
  const auto count = static_cast<long double>(values.size());
  const long double range = values.back() - values.front() + 1;
  const long double equal_pairs_by_chance = count * (count - 1) / 2 / range;
  return range == count || equal_pairs_by_chance > 4;
}

bool holds_lengths_of(const Array& array, const Arrays& others) {
  long double sum = 0;
  for (const std::int64_t i : indices_below(array.size())) sum += array.exact_at(i);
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
    const auto indices = indices_below(std::min(enough_to_tell, array.size()));
    const auto gap = [&](std::int64_t i) { return array.real_at(i) - other.real_at(i); };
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
