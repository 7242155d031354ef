#pragma once

#include <optional>

#include "fronts/arrays.hpp"
#include "trial/open_trials.hpp"
#include "trial/problem_job.hpp"

namespace warpgauge::bench {

/// Runs the trials of one contest, in this process.
class ArrayRunner final : public TrialRunner {
 public:
  /// Runs the reference, and lets its exceptions through.
  ArrayRunner(Session& session, Framework* framework, const ArrayComparison& comparison,
              const ArrayContest& contest);

  const ProblemJob& plain_job() const { return *plain_job_; }
  /// Every check of one case, with no timing.
  Outcome check(const Job& job, const Case& chosen);

  const Settings& settings() const override { return session_.settings(); }
  const Inventory& inventory() override { return session_.inventory(); }
  void start(int slot, const Job& job, const Case& chosen) override;
  std::vector<double> sample(const Turn& turn) override;
  std::vector<core::Row> finish(int slot) override { return trials_.finish(slot); }
  void recover(const Outcome& /*outcome*/) override {}

 private:
  std::unique_ptr<ProblemJob> open_job(const Job& job) const;

  Session& session_;
  Framework* framework_;
  const ArrayComparison& comparison_;
  const ArrayContest& contest_;
  ArrayProblem problem_;
  std::unique_ptr<ProblemJob> plain_job_;
  OpenTrials trials_;
};

/// The fault in a kernel, such as an illegal address, that has left the GPU unusable for as long as
/// the process lasts.
std::optional<Cause> lasting_fault(const Session& session);

/// Throws a CaseFailure that skips the case, if there has been such a fault.
void require_usable_gpu(const Session& session);

}  // namespace warpgauge::bench
