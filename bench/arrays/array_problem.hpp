#pragma once

#include "arrays/comparison.hpp"
#include "arrays/input_arrays.hpp"
#include "warpgauge/bench/erased_problem.hpp"

namespace warpgauge::bench {

/// A task's reference, which reads the caller's own arrays.
struct ArrayReference {
  MemorySystem& memory;
  InputArrays& inputs;
  const ArrayTask& task;
  std::optional<Tolerance> tolerance;

  /// Copies of what it returns while the arrays hold `contents`. They are put back afterwards.
  Arrays answer(const Arrays& contents, Precision precision) const;
  /// The same, but nothing if it fails. It need not take any input but the caller's.
  std::optional<Arrays> try_answer(const Arrays& contents, Precision precision) const;
};

/// A task as a Problem, so that a Dataset derives its tolerance and checks it like any workload.
class ArrayProblem final : public Problem {
 public:
  /// `given` is the reference's answer to `contents`, and `types` are those in which its arrays are
  /// compared. The buffers are the inputs, and then the outputs.
  ArrayProblem(const ArrayReference& reference, Arrays contents, Arrays given,
               const std::vector<ElementInfo>& types);

  void generate(const RawViews& views, Random& random) const override;
  void reference(const RawViews& views) const override { reference_in(true, views); }
  void reference_in(bool in_double, const RawViews& views) const override;
  void check(const RawViews& got, const RawViews& want, const std::any& expected,
             Checker& checker) const override;

  // A task has no parameters and no files.
  const void* typed_params() const override { return nullptr; }
  void fill_from_file(const RawViews& /*views*/) const override {}
  std::any expect(const RawViews& /*want*/) const override { return {}; }
  formats::Table answer(const RawViews& /*views*/) const override { return {}; }

 private:
  Arrays outputs_for(const Arrays& contents, bool in_double) const;

  const ArrayReference* reference_;
  Arrays contents_;
  Arrays given_;
};

}  // namespace warpgauge::bench
