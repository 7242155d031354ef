#pragma once

#include <memory>

#include "problem/answer.hpp"
#include "problem/contents.hpp"

namespace warpgauge::bench {

/// What a variant owes on an input.
enum class Demand {
  right,
  /// That, and where integers come from a tie, those of the reference.
  same_ties,
  /// The input was derived array by array, which may have broken a relation among them. The variant
  /// must be right unless there is a sign of one.
  right_if_unrelated,
  /// The input may break what a right variant relies on. Only an output that stays the same as on
  /// the first input is wrong.
  another_output,
  /// The input has values that tie and cannot be moved apart, so integers are not judged.
  right_reals,
  /// No NaN and no infinity where the answer has none.
  finite,
  /// No finite number where a NaN among the inputs has reached the answer.
  nans,
};

/// One input and the reference's answer for it, shared by every variant and path.
class Dataset {
 public:
  /// With a `gpu`, the problem's reference for the GPU gives the answer.
  Dataset(const Problem& problem, Contents inputs, const GpuTraits* gpu = nullptr,
          Demand demand = Demand::right, Slacks slacks = {})
      : problem_(&problem),
        gpu_(gpu),
        demand_(demand),
        slacks_(std::move(slacks)),
        inputs_(std::move(inputs)),
        answer_(problem.solve(inputs_.views, gpu)) {}

  /// Another input, with the answer of the same reference.
  Dataset with(Contents inputs, Demand demand) const {
    return with(std::move(inputs), demand, slacks_);
  }
  Dataset with(Contents inputs, Demand demand, Slacks slacks) const {
    return {*problem_, std::move(inputs), gpu_, demand, std::move(slacks)};
  }

  const Problem& problem() const { return *problem_; }
  Demand demand() const { return demand_; }
  const Slacks& slacks() const { return slacks_; }
  /// The inputs, and the starting values of the in-out buffers.
  const RawViews& inputs() const { return inputs_.views; }
  /// It is not const, since a derived tolerance runs the reference again when it needs to.
  Answer& answer() const { return *answer_; }

 private:
  const Problem* problem_;
  const GpuTraits* gpu_;
  Demand demand_;
  Slacks slacks_;
  Contents inputs_;
  std::unique_ptr<Answer> answer_;
};

}  // namespace warpgauge::bench
