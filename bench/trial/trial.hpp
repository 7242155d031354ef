#pragma once

#include <memory>
#include <span>
#include <vector>

#include "trial/subject.hpp"

namespace warpgauge::bench {

/// One case, from any front: its first checks, its samples, its last checks and its row.
class Trial {
 public:
  /// Runs the first checks.
  Trial(Session& session, const Case& chosen, std::unique_ptr<Subject> subject);

  /// Takes samples and drops them, until the GPU's clock is steady.
  void warm_up();

  const core::CaseId& id() const { return id_; }
  /// One sample, which is not kept yet.
  Sample take(bool checked);
  /// The calls that one sample stands for.
  int calls() const { return latest_calls_; }
  /// After another case's turn, waits out what that left the driver to do, and brings this one's
  /// code and data back into the caches. A batch has its own lead-in.
  void warm_again();
  /// Measures the link, if the case depends on it. For the gaps between samples.
  void follow_link();
  /// Returns their seconds.
  std::vector<double> keep(int repetition, std::span<const Sample> samples);
  /// Runs the last checks, and returns a row for each repetition, or one with no samples.
  std::vector<core::Row> finish();

 private:
  struct Repetition {
    std::vector<Sample> samples;
    core::Ceilings ceilings;
  };

  void await_quiet_gpu();
  core::Row row_of(int repetition) const;

  Session& session_;
  core::CaseId id_;
  std::unique_ptr<Subject> subject_;
  std::vector<Repetition> repetitions_;
  double latest_seconds_ = 0;
  int latest_calls_ = 1;
};

}  // namespace warpgauge::bench
