#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cases/experiment.hpp"

namespace warpgauge::bench {

/// An open case that is being timed. It collects samples, and makes a row of each repetition's.
class TimedCase {
 public:
  /// Opens the case and warms it up.
  TimedCase(Session& session, OpenJob& job, const Case& chosen);

  const core::CaseId& id() const { return id_; }
  /// One sample, which is not kept yet.
  Sample take(bool checked);
  /// The calls that one sample stands for.
  int calls() const { return latest_calls_; }
  /// After another case's turn, brings this one's code and data back into the caches. A batch has
  /// its own lead-in.
  void warm_again();
  /// Measures the link, if the case depends on it. For the gaps between samples.
  void follow_link();
  void keep(int repetition, std::span<const Sample> samples);
  /// Runs the last checks, and returns the rows.
  std::vector<core::Row> finish();

 private:
  struct Repetition {
    std::vector<Sample> samples;
    core::Ceilings ceilings;
  };

  core::Row row_of(int repetition) const;

  Session& session_;
  core::CaseId id_;
  std::unique_ptr<OpenCase> open_;
  std::vector<Repetition> repetitions_;
  double latest_seconds_ = 0;
  int latest_calls_ = 1;
};

/// Every check of one case, with no timing: for `verify`, `compute` and `profile`.
core::Row check_case(const Session& session, OpenJob& job, const Case& chosen);

}  // namespace warpgauge::bench
