#pragma once

#include <optional>
#include <string>
#include <vector>

#include "warpgauge/run.hpp"

// Tests a workload's check, as the command `audit` does: it spoils the reference's answer, and sees
// what the check lets through. It needs no GPU, and runs the workload's functions in this process.

namespace warpgauge {

/// One output, spoiled in one way.
struct SpoiledAnswer {
  std::string output;
  std::string fault;      // such as "zeros"
  bool is_gross = false;  // No sound check passes it.
  bool passed = false;
  double error_share = 0;  // of the tolerance, if it passed
};

/// What a check made of one input's spoiled answers.
struct CheckAudit {
  std::string workload;
  core::Params params;
  /// How much of the tolerance the reference's answer uses, in the outputs' own precision.
  double right_share = 0;
  /// The same with each floating-point value one rounding step off, if the check allows that.
  std::optional<double> one_step_share{};
  /// Why the check fails the reference's own answer, if it does. Then nothing is spoiled.
  std::string objection{};
  /// Faults that would not change the answer are left out.
  std::vector<SpoiledAnswer> answers{};

  /// Whether the right answer passes, and no gross fault does.
  bool is_sound() const;
};

/// Audits the `quick` and `headline` inputs of the selected workloads. Their sizes are halved until
/// a reference is quick, unless the selection names a size or a file.
std::vector<CheckAudit> audit(const bench::Selection& selection, const RunOptions& options = {});

}  // namespace warpgauge
