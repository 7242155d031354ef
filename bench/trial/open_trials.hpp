#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "trial/trial.hpp"
#include "trial/turns.hpp"

namespace warpgauge::bench {

/// Takes the samples of one turn.
using TakeTurn = std::function<std::vector<Sample>(Trial&, const Turn&)>;
std::vector<Sample> sample_directly(Trial& trial, const Turn& turn);

/// The trials of one job that are open together in this process. When a case goes wrong, the call
/// throws CaseFailure, and all of them are dropped.
class OpenTrials {
 public:
  OpenTrials(Session& session, OpenJob& job, TakeTurn take = sample_directly)
      : session_(&session), job_(&job), take_(std::move(take)) {}

  /// Every check of one case, with no timing.
  core::Row check(const Case& chosen);

  // These are the steps of a TrialRunner.
  void start(int slot, const Case& chosen);
  std::vector<double> sample(const Turn& turn);
  std::vector<core::Row> finish(int slot);

 private:
  void guarded(core::CaseId id, const std::function<void()>& work);

  Session* session_;
  OpenJob* job_;
  TakeTurn take_;
  std::vector<std::unique_ptr<Trial>> started_;
};

}  // namespace warpgauge::bench
