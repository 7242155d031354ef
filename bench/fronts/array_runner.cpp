#include "fronts/array_runner.hpp"

#include <algorithm>
#include <ctime>
#include <map>
#include <utility>

#include <fmt/chrono.h>

#include "problem/case_failure.hpp"
#include "problem/cause.hpp"
#include "problem/fresh_input.hpp"
#include "problem/written_arguments.hpp"
#include "trial/controls.hpp"

namespace warpgauge::bench {
namespace {

class ArrayJob final : public ProblemJob {
 public:
  ArrayJob(Session& session, const Job& job, Dataset first, std::vector<Dataset> fresh,
           Framework* framework, const ArrayProblem& problem, const ArrayContest& contest,
           std::string_view stream_advice)
      : ProblemJob(session, job, std::move(first), std::move(fresh), framework),
        problem_(problem),
        contest_(contest),
        stream_advice_(stream_advice) {}

  std::string_view stream_advice() const override { return stream_advice_; }

 private:
  VariantEntry variant_for(const Case& chosen, const Path& path) const override {
    if (path.setup().kind.crosses_link()) require_no_gaps();
    if (names_a_batch(chosen.launch) && !path.setup().session.settings().cold_cache) {
      require_no_running_indices();
    }
    const auto variant =
        std::ranges::find(contest_.variants, chosen.id.variant, &ArrayVariant::name);
    // A batch calls it on many copies of the buffers, and it is bound to each of them once.
    const auto bindings = std::make_shared<std::map<std::vector<std::byte*>, ArrayCall>>();
    const auto bound_to = [this, variant, bindings, &path](const RawViews& views) -> ArrayCall& {
      std::vector<std::byte*> addresses;
      for (const RawView& view : views) addresses.push_back(view.data);
      ArrayCall& bound = (*bindings)[addresses];
      if (!bound) bound = variant->bind(arguments_at(views, path));
      return bound;
    };
    bound_to(path.working_buffers().views());
    const auto call = [bound_to](const Problem&, const RawViews& views, auto& context) {
      return bound_to(views)(context.stream());
    };
    return {variant->name, variant->options, call, call};
  }

  ArgumentCopies arguments_at(const RawViews& views, const Path& path) const {
    ArgumentCopies arguments = problem_.arguments_in(path.working_buffers());
    for (ArgumentCopy& copy : arguments) {
      const RawView& view = views[copy.buffer];
      copy.array.data = view.data + (copy.array.data - copy.storage.data());
      copy.array.owner = path.owner_of(copy.buffer, view);
      copy.storage = {view.data, copy.storage.size()};
    }
    return arguments;
  }

  void require_no_gaps() const {
    std::vector<std::int64_t> used(problem_.buffers.size());
    for (std::size_t i = 0; i < contest_.task.arguments.size(); ++i) {
      used[problem_.buffer_of(i)] += contest_.task.arguments[i].bytes();
    }
    for (std::size_t i = 0; i < used.size(); ++i) {
      const BufferSpec& buffer = problem_.buffers[i];
      if (used[i] < buffer.bytes()) throw Unsupported(buffer.name + has_gaps);
    }
  }

  /// A warm batch cannot restore an argument between its calls, and integers may be indices.
  void require_no_running_indices() const {
    for (const BufferSpec& buffer : problem_.buffers) {
      if (!buffer.is_restored() || !buffer.element.is_integer()) continue;
      throw Unsupported(
          buffer.name +
          " holds integers that change in place, which only single calls can restore");
    }
  }

  const ArrayProblem& problem_;
  const ArrayContest& contest_;
  std::string_view stream_advice_;
};

}  // namespace

ArrayRunner::ArrayRunner(Session& session, Framework* framework, const ArrayComparison& comparison,
                         const ArrayContest& contest)
    : session_(session),
      framework_(framework),
      comparison_(comparison),
      contest_(contest),
      problem_(session.memory(), framework != nullptr
                                     ? with_written_arguments(session.memory(), contest.task)
                                     : contest.task),
      plain_job_(open_job({.experiment = {}, .is_brief = contest.is_brief})),
      trials_(session, *plain_job_) {
  plain_job_->first_dataset().answer().require_sound_check();
}

std::unique_ptr<ProblemJob> ArrayRunner::open_job(const Job& job) const {
  Dataset first(problem_, problem_.callers_inputs(), nullptr, contest_.demand, contest_.slacks);
  std::vector<Dataset> fresh;
  if (!job.is_brief) {
    fresh = derive_fresh_datasets(first);
    // A launcher may be declared to start from zeros, while only the reference speaks for a
    // function.
    std::optional<Dataset> filled = framework_ != nullptr ? with_zeros_filled(first) : std::nullopt;
    if (filled) fresh.insert(fresh.begin(), std::move(*filled));
  }
  return std::make_unique<ArrayJob>(session_, job, std::move(first), std::move(fresh), framework_,
                                    problem_, contest_, comparison_.stream_advice);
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

bool ArrayRunner::shows_race(Job job, Case chosen) {
  if (chosen.id.path != core::device_path.name) return false;
  job.stress = Stress::races;
  job.is_brief = true;
  chosen.launch = Launch::single;
  return check(job, chosen).verdict == Verdict::wrong;
}

Outcome ArrayRunner::explained(const Job& job, Case chosen, const Outcome& outcome) {
  if (outcome.verdict != Verdict::wrong || is_condition(outcome.cause)) return outcome;
  // A control cannot hold its condition through a whole batch, so single calls are tried first.
  const Launch as_timed = std::exchange(chosen.launch, Launch::single);
  Outcome again = check(job, chosen);
  if (again.verdict == Verdict::passed && as_timed != Launch::single) {
    chosen.launch = as_timed;
    again = check(job, chosen);
  }
  if (again.verdict == Verdict::passed) {
    // An error that varies around its tolerance passes now and then.
    if (again.rows.front().error_share > 0.5) return outcome;
    if (outcome.cause == Cause::later_call || shows_race(job, chosen)) {
      return blamed_on(Cause::race, outcome, false);
    }
    // Any other cause may have been seen on a later call.
    if (outcome.cause == Cause::wrong_value) return blamed_on(Cause::first_call, outcome, false);
    return {
        outcome.verdict,
        outcome.message +
            ". It passed when it was checked again, so look for a race, or for state that it keeps",
        outcome.cause};
  }
  const Cause condition =
      find_condition(std::bind_front(&ArrayRunner::check, this), {job, chosen, outcome});
  return blamed_on(condition, outcome, false);
}

void ArrayRunner::start(int slot, const Job& /*job*/, const Case& chosen) {
  require_usable_gpu(session_);
  trials_.start(slot, chosen);
}

void ArrayRunner::recover(const Outcome& /*outcome*/) { release_graph_memory(); }

void ArrayRunner::release_graph_memory() {
  const bool is_timed_on_gpu = settings().mode == Mode::time && contest_.task.is_on_gpu();
  if (framework_ != nullptr && is_timed_on_gpu && !lasting_fault(session_)) {
    framework_->release_cache();
  }
}

std::vector<double> ArrayRunner::sample(const Turn& turn) {
  comparison_.poll();
  return trials_.sample(turn);
}

std::optional<Cause> lasting_fault(const Session& session) {
  const cudaError_t code = session.settings().wants_gpu ? cudaDeviceSynchronize() : cudaSuccess;
  if (code == cudaSuccess) return std::nullopt;
  return cause_of(code);
}

Outcome with_lasting_fault(Outcome outcome, const Session& session) {
  if (outcome.failed()) outcome.cause = lasting_fault(session).value_or(outcome.cause);
  return outcome;
}

void require_usable_gpu(const Session& session) {
  if (lasting_fault(session)) throw CaseFailure(Verdict::unsupported, gpu_is_lost);
}

core::Results started_results(Session& session, const ArrayComparison& comparison) {
  if (session.settings().wants_gpu) {
    session.gpu();
    drain_device();
  }
  core::Results results;
  results.date = fmt::format("{:%Y-%m-%dT%H:%M:%S}+00:00", fmt::gmtime(std::time(nullptr)));
  results.command_line = comparison.command_line;
  return results;
}

Outcome with_advice(Outcome outcome, const ArrayComparison& comparison,
                    const ArrayVariant& variant) {
  if (outcome.cause == Cause::wrong_value && !variant.remark.empty()) {
    outcome.message += ". " + variant.remark;
  }
  const auto advice = comparison.advice.find(outcome.cause);
  if (advice != comparison.advice.end()) outcome.message += ". " + advice->second;
  return outcome;
}

core::Failure unchecked(const core::CaseId& id, const std::exception& trouble) {
  return {.id = id,
          .status = "unchecked",
          .message = std::string("no variant could be checked on this input: ") + trouble.what()};
}

}  // namespace warpgauge::bench
