#include "fronts/array_runner.hpp"

#include <algorithm>

#include "problem/case_failure.hpp"
#include "problem/fresh_input.hpp"
#include "problem/hard_input.hpp"

namespace warpgauge::bench {
namespace {

class ArrayJob final : public ProblemJob {
 public:
  ArrayJob(Session& session, const Job& job, Dataset first, std::vector<Dataset> fresh,
           Framework& framework, const ArrayProblem& problem, const ArrayContest& contest)
      : ProblemJob(session, job, std::move(first), std::move(fresh), &framework),
        problem_(problem),
        contest_(contest) {}

 private:
  VariantEntry variant_for(const Case& chosen, const Path& path) const override {
    if (path.setup().kind.crosses_link()) require_no_gaps();
    const auto variant =
        std::ranges::find(contest_.variants, chosen.id.variant, &ArrayVariant::name);
    const auto call = [bound = variant->bind(problem_.arguments_in(path.working_buffers()))](
                          const Problem&, const RawViews&, auto& /*context*/) { return bound(); };
    return {.name = variant->name, .on_device = call, .on_host = call};
  }

  void require_no_gaps() const {
    std::vector<std::int64_t> used(problem_.buffers.size());
    for (std::size_t i = 0; i < contest_.task.inputs.size(); ++i) {
      used[problem_.buffer_of(i)] += contest_.task.inputs[i].bytes();
    }
    for (std::size_t i = 0; i < used.size(); ++i) {
      const BufferSpec& buffer = problem_.buffers[i];
      if (used[i] < buffer.bytes()) throw Unsupported(buffer.name + has_gaps);
    }
  }

  const ArrayProblem& problem_;
  const ArrayContest& contest_;
};

}  // namespace

ArrayRunner::ArrayRunner(Session& session, Framework& framework, const ArrayContest& contest,
                         std::function<void()> poll)
    : session_(session),
      framework_(framework),
      contest_(contest),
      poll_(std::move(poll)),
      problem_(session.memory(), contest.task),
      plain_job_(open_job({})),
      trials_(session, *plain_job_) {
  plain_job_->first_dataset().answer().require_sound_check();
}

std::unique_ptr<ProblemJob> ArrayRunner::open_job(const Job& job) const {
  Dataset first(problem_, problem_.callers_inputs());
  std::vector<Dataset> fresh;
  if (changes_values(job.stress)) {
    first = hardened(first, {job.stress, job.seed});
  } else {
    fresh = derive_fresh_datasets(first);
  }
  return std::make_unique<ArrayJob>(session_, job, std::move(first), std::move(fresh), framework_,
                                    problem_, contest_);
}

Outcome ArrayRunner::check(const Job& job, const Case& chosen) {
  try {
    require_usable_gpu(session_);
    if (job.stress == Stress::none) return {.rows = {trials_.check(chosen)}};
    const std::unique_ptr<ProblemJob> stressed = open_job(job);
    return {.rows = {OpenTrials(session_, *stressed).check(chosen)}};
  } catch (...) {
    return current_failure(chosen.id).outcome();
  }
}

void ArrayRunner::start(int slot, const Job& /*job*/, const Case& chosen) {
  require_usable_gpu(session_);
  trials_.start(slot, chosen);
}

std::vector<double> ArrayRunner::sample(const Turn& turn) {
  poll_();
  return trials_.sample(turn);
}

std::optional<Cause> lasting_fault(const Session& session) {
  const cudaError_t code = session.settings().wants_gpu ? cudaDeviceSynchronize() : cudaSuccess;
  if (code == cudaSuccess) return std::nullopt;
  return cause_of(code);
}

void require_usable_gpu(const Session& session) {
  if (lasting_fault(session)) throw CaseFailure(Verdict::unsupported, gpu_is_lost);
}

}  // namespace warpgauge::bench
