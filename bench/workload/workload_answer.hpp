#pragma once

#include <any>
#include <optional>

#include "problem/answer.hpp"
#include "problem/yardstick.hpp"
#include "warpgauge/detail/workload_problem.hpp"

namespace warpgauge::bench {

/// One of a workload's references: with `gpu` its `gpu_reference`, and otherwise the CPU's.
struct WorkloadReference {
  const WorkloadProblem* problem;
  const GpuTraits* gpu = nullptr;
};

/// Returns the inputs, which it borrows, and the outputs cut to their valid length. Without
/// `in_double`, a reference that has a `Real` works in float.
Contents run_reference(const WorkloadReference& source, const RawViews& inputs,
                       bool in_double = true);

/// Those of the views that a variant writes, each as one row.
Arrays written_among(const Problem& problem, const RawViews& views);

/// The views of the inputs, with these outputs in the places of the buffers that are written.
RawViews with_outputs(const Problem& problem, RawViews inputs, const Arrays& outputs);

/// A workload's answer, with its own check or a derived tolerance.
class WorkloadAnswer final : public Answer {
 public:
  WorkloadAnswer(const WorkloadReference& source, const RawViews& inputs);

  const Arrays& outputs() const override { return outputs_; }
  Accuracy check(const Arrays& got, const Judging& judging) override;
  void check_finite(const Arrays& got, const Judging& judging) override;
  Traffic traffic(const Arrays& got) const override;
  std::string_view source() const override { return source_.gpu != nullptr ? "gpu_reference" : ""; }

 private:
  /// A view of each buffer, once the padding of those in `got` has been checked.
  RawViews views_of(const Arrays& got, const Judging& judging) const;
  void check_padding(std::size_t buffer, RawView got, std::optional<unsigned char> poison) const;

  WorkloadReference source_;
  RawViews inputs_;
  Contents want_;
  Arrays outputs_;
  std::any expected_;
  std::optional<Yardstick> yardstick_;
};

}  // namespace warpgauge::bench
