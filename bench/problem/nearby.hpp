#pragma once

#include <functional>
#include <optional>

#include "problem/changes.hpp"
#include "problem/contents.hpp"

namespace warpgauge::bench {

/// How a reference is asked to work: as its author wrote it, with nothing wider than float, or in
/// double.
enum class Precision { as_given, in_float, in_double };

/// Returns a reference's outputs, each dense. It throws if it refuses the input or the precision.
using ReferenceIn = std::function<Arrays(Precision, const RawViews& inputs)>;

/// Nothing if the reference refuses.
std::optional<Arrays> attempt(const ReferenceIn& reference, Precision precision,
                              const RawViews& inputs);

/// Makes inputs near a given one. Only arrays that hold fractions move, since whole numbers may be
/// indices or masks. A number gives the same input each time.
class NearbyInputs {
 public:
  /// `outputs` are the reference's. The memory behind `inputs` must outlive this.
  NearbyInputs(const Problem& problem, RawViews inputs, const Arrays& outputs);

  bool exist() const { return !movable_.empty(); }

  /// Each element moves by about `step` of its value, which makes every rounding fall afresh.
  Contents moved(int number) const;
  /// All shrink by that share. This also moves a mean, in which random moves cancel.
  Contents shrunk() const;
  double step() const { return step_; }

  /// Has every floating-point value in the same order, but as one that can move. Zeros become tiny,
  /// and if there are only whole numbers, they become fractions.
  Contents loosened() const;
  /// Each element moves by a few roundings at most. An odd number undoes the moves of the one
  /// before it, and goes as far the other way.
  Contents with_ties_broken(int number, bool loosens) const;
  /// What those moves cannot do to a smooth output of that type, as a share of its value. It is
  /// zero if they are so fine that the output's own allowance tells.
  double least_jump(const ElementInfo& output) const;
  /// How many such inputs it takes until every tie has flipped, as good as surely.
  int enough_for_ties() const;

 private:
  bool can_move(std::size_t position) const;
  void loosen(const Array& array) const;
  Contents nudged(int number, double step, Nudge::Style style) const;

  const Problem* problem_;
  RawViews inputs_;
  std::vector<std::size_t> movable_;  // positions among the input arrays
  int fewest_bits_;                   // among the arrays that can move, for ties at least
  double step_;
};

}  // namespace warpgauge::bench
