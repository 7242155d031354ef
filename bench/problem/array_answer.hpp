#pragma once

#include <optional>

#include "problem/array_problem.hpp"
#include "problem/yardstick.hpp"

namespace warpgauge::bench {

/// The arrays that a caller's reference returned, held to the task's allowances or its own check.
class ArrayAnswer final : public Answer {
 public:
  ArrayAnswer(const ArrayProblem& problem, RawViews inputs);

  const Arrays& outputs() const override { return given_; }
  void require_sound_check() override;
  Accuracy check(const Arrays& returned, const Judging& judging) override;
  void check_finite(const Arrays& returned, const Judging& judging) override;
  Traffic traffic(const Arrays& got) const override;

 private:
  void require_sound_own_check() const;
  /// A variant's outputs, ready to judge. Throws WrongResult for a wrong shape or type.
  Arrays like_answer(Arrays got) const;
  /// One for each output.
  std::vector<Allowance> allowances() const;
  bool derives_tolerance() const;
  /// What the task's own check has against these outputs.
  std::optional<std::string> objection_to(const Arrays& got) const;
  /// Whether the reference's answer to these inputs is off this one by over that share.
  bool differs_on(const RawViews& inputs, double share) const;
  /// The outputs in that precision, if they are needed and the reference can work in it.
  std::optional<Arrays> outputs_in(Precision precision) const;
  Yardstick& yardstick();

  const ArrayProblem* problem_;
  RawViews inputs_;
  std::vector<Memory> returned_in_;  // for each output
  Arrays given_;
  std::optional<Yardstick> yardstick_;
};

}  // namespace warpgauge::bench
