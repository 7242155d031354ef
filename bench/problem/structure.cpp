#include "problem/structure.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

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
  return std::abs(rises - falls) > deviations * std::sqrt(rises + falls);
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
  return has_trend(array, array.size() / rows_of(array), array.size()) ||
         (is_sorted(array) && array.exact_at(0) != array.exact_at(array.size() - 1));
}

bool has_ordered_columns(const Array& array) {
  // A box's second corner may follow its first after one, two or three coordinates.
  return std::ranges::any_of(std::array{1, 2, 3}, [&](int distance) {
    return distance < columns_of(array) && has_trend(array, distance, columns_of(array));
  });
}

bool has_special_matrices(const Array& array) {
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
  constexpr double rounding = 1e-2;
  return below_diagonal([&](auto i, auto j) { return at(i, j) == at(side - 1, 0); }) ||
         below_diagonal([&](auto i, auto j) { return at(j, i) == at(0, side - 1); }) ||
         below_diagonal([&](auto i, auto j) { return std::abs(at(i, j)) < std::abs(at(i, i)); }) ||
         below_diagonal([&](auto i, auto j) {
           const double gap = std::abs(std::abs(at(i, j)) - std::abs(at(j, i)));
           return gap <= rounding * std::abs(at(i, j));
         });
}

bool is_normalised(const Array& array) {
  if (array.size() == 0) return false;
  const std::int64_t columns = columns_of(array);
  const auto rows = indices_below(ceil_div(std::min(enough_to_tell, array.size()), columns));
  return std::ranges::any_of(std::array{false, true}, [&](bool squared) {
    return std::ranges::all_of(rows, [&](std::int64_t row) {
      double sum = 0;
      for (const std::int64_t column : indices_below(columns)) {
        const double value = array.real_at(row * columns + column);
        sum += squared ? value * value : value;
      }
      return std::abs(sum - 1) < 0.01;
    });
  });
}

bool points_one_way(const Array& array) {
  const auto indices = indices_below(array.size());
  const auto ahead = [&](std::int64_t i) { return array.exact_at(i) - i; };
  // Small numbers, such as a mask's, stay below their indices without pointing anywhere.
  const auto is_far_index = [&](std::int64_t i) {
    return 4 * array.exact_at(i) > array.size() && array.exact_at(i) < array.size();
  };
  return (std::ranges::all_of(indices, [&](std::int64_t i) { return ahead(i) <= 0; }) ||
          std::ranges::all_of(indices, [&](std::int64_t i) { return ahead(i) >= 0; })) &&
         std::ranges::any_of(indices, is_far_index);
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

}  // namespace warpgauge::bench
