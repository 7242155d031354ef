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
  const ArrayProblem& problem() const { return problem_; }
  /// Every check of one case, with no timing.
  Outcome check(const Job& job, const Case& chosen);
  /// A wrong result, put down to a condition without which the case passes, if there is one.
  Outcome explained(const Job& job, Case chosen, const Outcome& outcome);

  const Settings& settings() const override { return session_.settings(); }
  const Inventory& inventory() override { return session_.inventory(); }
  void start(int slot, const Job& job, const Case& chosen) override;
  std::vector<double> sample(const Turn& turn) override;
  std::vector<core::Row> finish(int slot) override { return trials_.finish(slot); }
  void recover(const Outcome& outcome) override;
  /// A framework keeps the memory of graphs that are gone, and never uses it again.
  void release_graph_memory();

 private:
  std::unique_ptr<ProblemJob> open_job(const Job& job) const;
  /// Whether a case that has passed goes wrong again among many calls beside a competing kernel.
  bool shows_race(Job job, Case chosen);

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

/// A framework reports such a fault as an exception of its own, so this gives a failure its cause.
Outcome with_lasting_fault(Outcome outcome, const Session& session);

/// Throws a CaseFailure that skips the case, if there has been such a fault.
void require_usable_gpu(const Session& session);

/// Results with no cases yet. If the GPU is needed and cannot be used, this throws the reason.
core::Results started_results(Session& session, const ArrayComparison& comparison);

/// A failure with what its variant and its front have to add.
Outcome with_advice(Outcome outcome, const ArrayComparison& comparison,
                    const ArrayVariant& variant);

/// What a case gets if the reference had that trouble on its input.
core::Failure unchecked(const core::CaseId& id, const std::exception& trouble);

}  // namespace warpgauge::bench
