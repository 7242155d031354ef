#include "problem/array_choices.hpp"

#include <algorithm>
#include <iterator>

#include "problem/indices.hpp"
#include "problem/scans.hpp"
#include "problem/structure.hpp"

namespace warpgauge::bench::choose {
namespace {

Positions where(const Arrays& arrays, const std::function<bool(std::size_t)>& holds) {
  Positions found;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (arrays[i].size() > 1 && arrays[i].element.as_real != nullptr && holds(i))
      found.push_back(i);
  }
  return found;
}

Choices unless_empty(Choices choices) {
  std::erase(choices, Positions{});
  return choices;
}

/// The data, as against weights and tables: the first array of unstructured fractions with the most
/// dimensions, and the others of its shape.
Positions data_among(const Arrays& arrays, Roles roles) {
  Arrays fractions;
  std::ranges::copy_if(arrays, std::back_inserter(fractions), holds_fractions);
  Positions plain = where(arrays, [&](std::size_t i) {
    return roles[i] != Role::output && holds_fractions(arrays[i]) &&
           may_repeat_values(arrays[i], arrays) && !bounds_another(arrays[i], fractions);
  });
  if (plain.empty()) return plain;
  const Array& first =
      arrays[std::ranges::max(plain, {}, [&](auto i) { return rank_of(arrays[i]); })];
  std::erase_if(plain, [&](std::size_t i) { return !same_shapes({first}, {arrays[i]}); });
  return plain;
}

Choices integers_where(const Arrays& arrays, Roles roles,
                       const std::function<bool(const Array&)>& holds) {
  return unless_empty({where(arrays, [&](std::size_t i) {
    const Array& array = arrays[i];
    const bool is_tree = array.axes.size() == 1 && !is_sorted(array) && points_one_way(array);
    return roles[i] == Role::input && !array.element.is_floating() && !is_tree &&
           !has_special_matrices(array) && holds(array);
  })});
}

}  // namespace

Choices data(const Arrays& arrays, Roles roles) {
  return unless_empty({data_among(arrays, roles)});
}

Choices first_data(const Arrays& arrays, Roles roles) {
  const Positions all = data_among(arrays, roles);
  return all.empty() ? Choices{} : Choices{{all.front()}};
}

Choices signed_data(const Arrays& arrays, Roles roles) {
  Positions all = data_among(arrays, roles);
  const Positions before = all;
  std::erase_if(all, [&](auto i) { return i != before.front() && !has_both_signs(arrays[i]); });
  return unless_empty({all});
}

Choices unsigned_data(const Arrays& arrays, Roles roles) {
  const Choices first = first_data(arrays, roles);
  return first.empty() || has_both_signs(arrays[first[0][0]]) ? Choices{} : first;
}

Choices zeros_and_ones(const Arrays& arrays, Roles roles) {
  return unless_empty({where(arrays, [&](std::size_t i) {
    const ValueRange range = finite_range(arrays[i]);
    return roles[i] == Role::input && arrays[i].element.is_floating() && is_finite(arrays[i]) &&
           range.low == range.high && (range.low == 0 || range.low == 1);
  })});
}

Choices integers(const Arrays& arrays, Roles roles) {
  return integers_where(arrays, roles, [](const Array& /*array*/) { return true; });
}

Choices first_and_rest_of_rank(const Arrays& arrays, std::size_t least_rank) {
  const Positions all = where(arrays, [&](auto i) { return rank_of(arrays[i]) >= least_rank; });
  if (all.empty()) return {};
  return unless_empty({{all.front()}, {all.begin() + 1, all.end()}});
}

Choices unsorted_integers(const Arrays& arrays, Roles roles) {
  return integers_where(arrays, roles, [&](const Array& array) {
    return !holds_offsets(array, arrays) && !holds_lengths_of(array, arrays);
  });
}

Choices masks(const Arrays& arrays, Roles roles) {
  return integers_where(arrays, roles, [](const Array& array) {
    const ValueRange range = finite_range(array);
    return range.low >= 0 && range.high <= 1;
  });
}

Choices with_short_rows(const Arrays& arrays, Roles /*roles*/) {
  return unless_empty({where(arrays, [&](std::size_t i) { return rank_of(arrays[i]) == 1; })});
}

Choices broadcastable(const Arrays& arrays, Roles roles) {
  Positions all = data_among(arrays, roles);
  std::erase_if(all, [&](std::size_t i) { return roles[i] != Role::input; });
  return all.empty() ? Choices{} : Choices{{all.back()}};
}

}  // namespace warpgauge::bench::choose
