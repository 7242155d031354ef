#pragma once

#include "problem/array_changes.hpp"

// Which of an example's arrays a change is made on. Each function takes dense ones.

namespace warpgauge::bench::choose {

using Roles = std::span<const Role>;
using Choices = std::vector<Positions>;

Choices data(const Arrays& arrays, Roles roles);
Choices first_data(const Arrays& arrays, Roles roles);
/// Data of one sign may be a variance or a weight, so only the first array ever loses its sign.
Choices signed_data(const Arrays& arrays, Roles roles);
Choices unsigned_data(const Arrays& arrays, Roles roles);
Choices zeros_and_ones(const Arrays& arrays, Roles roles);
Choices integers(const Arrays& arrays, Roles roles);
/// The first array alone, since two that are laid out alike can hide a bug. Then all the others.
Choices first_and_rest_of_rank(const Arrays& arrays, std::size_t least_rank);
Choices unsorted_integers(const Arrays& arrays, Roles roles);
Choices masks(const Arrays& arrays, Roles roles);
/// A view such as `x[1:]` is contiguous, but only off a boundary if its rows are.
Choices with_short_rows(const Arrays& arrays, Roles roles);
Choices broadcastable(const Arrays& arrays, Roles roles);

template <std::size_t LeastRank>
Choices first_and_rest(const Arrays& arrays, Roles /*roles*/) {
  return first_and_rest_of_rank(arrays, LeastRank);
}

}  // namespace warpgauge::bench::choose
