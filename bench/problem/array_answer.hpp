#pragma once

#include <map>

#include "problem/answer.hpp"
#include "problem/array_problem.hpp"
#include "problem/derived_check.hpp"

namespace warpgauge::bench {

/// The arrays that a reference returned. A variant's may have other types, which sets the types in
/// which the two are compared.
class ArrayAnswer final : public Answer {
 public:
  /// Arrays that cannot be compared are a UsageError.
  ArrayAnswer(const ArrayProblem& problem, RawViews inputs);

  const Arrays& outputs() const override { return given_; }
  double check(const Arrays& got, const Judging& judging) override;
  Traffic traffic(const Arrays& got) const override;
  void describe(core::Row& row) const override { row.tolerance = latest_tolerance_; }

 private:
  /// The answer in one list of types.
  struct Typed {
    std::vector<BufferSpec> buffers;  // the inputs, and then the outputs
    HostCopies want;
    std::optional<DerivedCheck> derived{};
  };

  ElementInfo type_to_compare(const Array& got, const Array& wanted) const;
  Typed& typed_for(const Arrays& got);
  Arrays outputs_in(Precision precision, const RawViews& inputs) const;
  HostCopies laid_out(const std::vector<BufferSpec>& buffers, const Arrays& outputs) const;

  const ArrayProblem* problem_;
  RawViews inputs_;
  Arrays given_;
  std::map<std::string, Typed> typed_;  // by the names of the types
  double latest_tolerance_ = 0;
};

}  // namespace warpgauge::bench
