#pragma once

#include <span>
#include <string_view>

#include "problem/dataset.hpp"
#include "problem/example.hpp"
#include "warpgauge/bench/job.hpp"
#include "warpgauge/bench/suite.hpp"

// The ways in which `verify` changes arrays of a given shape: their values, their integers and
// their layouts.

namespace warpgauge::bench {

using Domain = Verification::Domain;
using Positions = std::vector<std::size_t>;

/// What a change is made on.
struct ChangeSite {
  const Arrays& all;  // as they were before
  std::size_t position;
  const Domain& domain;
};

struct ArrayChange {
  std::string_view name;
  std::string_view stress;  // the kind that it belongs to
  Cause cause;              // of a failure that needs it
  Demand demand;
  /// Each choice of the arrays that it is made on. It gets dense ones, and their roles.
  std::vector<Positions> (*choices)(const Arrays&, std::span<const Role>);
  /// Returns the changed array. It throws Unsupported if the domain rules the change out.
  Array (*make)(const ChangeSite&);
  bool keeps_gradients_unique = false;
  bool may_fault = false;  // A kernel with the bug that it looks for may well end the GPU's work.
  /// If set, it is made on one of the scalars, and has neither `choices` nor `make`.
  double (*make_scalar)(double) = nullptr;
};

std::span<const ArrayChange> all_changes();
/// An unknown name is a UsageError.
const ArrayChange& change_named(std::string_view name);

/// `arrays` are positions among the scalars, for a change of those.
Example changed(const Example& example, const ArrayChange& change, const Positions& arrays,
                const Domain& domain);

/// Each element of a dense array on the host takes the first value in its eighth of the range, so
/// no new value appears.
void coarsen(const Array& array);
/// Gives each element of such an array `value(its place in the range)`, from 0 to below 1. Zeros
/// and infinities stay, since they may be padding or a mask.
void respread(const Array& array, const std::function<double(double)>& value);

}  // namespace warpgauge::bench
