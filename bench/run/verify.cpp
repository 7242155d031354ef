#include <algorithm>
#include <functional>
#include <map>

#include <fmt/ranges.h>

#include "gpu/stopwatch.hpp"
#include "problem/case_failure.hpp"
#include "problem/cause.hpp"
#include "problem/hard_input.hpp"
#include "run/causes.hpp"
#include "run/preparation.hpp"
#include "run/sanitizer.hpp"
#include "run/shrink.hpp"
#include "run/unchecked.hpp"
#include "warpgauge/core/path.hpp"
#include "warpgauge/internal/nearest.hpp"
#include "workload/preconditions.hpp"

namespace warpgauge {
namespace {

using namespace bench;

constexpr const char* outside_domain =
    "such inputs seem to be outside the workload's domain, which Verification::domain can state: ";

Outcome run_in_worker(Supervisor& supervisor, const Job& job, const Case& chosen) {
  Outcome outcome = supervisor.run(job, chosen);
  if (!outcome.failed()) return outcome;
  // What the variant keeps on the host may now be out of step with the GPU.
  if (job.stress == Stress::graph) supervisor.retire_worker();
  // A kernel or a reference may index with its input, and so rely on the generator's range.
  const bool has_strayed =
      outcome.verdict != Verdict::wrong || outcome.cause == Cause::out_of_bounds;
  if (leaves_range(job.stress) && has_strayed) {
    return {Verdict::unsupported, outside_domain + outcome.message};
  }
  return outcome;
}

CaseResult explained(const Registry& registry, const RunCase& run_case, CaseResult failing) {
  if (failing.chosen.kind != core::Kind::workload) return failing;
  const WorkloadEntry& whole = registry.workload(failing.job.experiment);
  const WorkloadEntry workload = restricted_to(whole, {whole.variant(failing.chosen.id.variant)});
  const Cause cause = find_cause(workload, run_case, failing);
  // A race does not show at every try, a size past 2^31 is itself the finding, and each failed
  // graph costs a new worker.
  const Stress stress = failing.job.stress;
  if (!starts_plainly(stress) && stress != Stress::huge) {
    CaseResult smaller = shrink(workload, run_case, failing);
    // Another bug may have the same cause at a smaller size.
    const bool has_shrunk = smaller.job.given != failing.job.given;
    if (has_shrunk && find_cause(workload, run_case, smaller) == cause)
      failing = std::move(smaller);
  }
  failing.outcome = blamed_on(cause, failing.outcome);
  return failing;
}

/// Whether this variant has had such a failure on this path, on any input.
bool has_failure(const Preparation& prepared, const Case& chosen,
                 const std::function<bool(const core::Failure&)>& counts) {
  return std::ranges::any_of(prepared.results.failures, [&](const core::Failure& failure) {
    return counts(failure) && subject_of(failure.id) == subject_of(chosen.id);
  });
}

bool has_failed(const Preparation& prepared, const Case& chosen, Cause cause) {
  return has_failure(prepared, chosen, [cause](const core::Failure& failure) {
    return failure.cause == cause_name(cause);
  });
}

/// A precondition that it has not declared does not count.
bool is_wrong(const Preparation& prepared, const Case& chosen) {
  return has_failure(prepared, chosen, std::not_fn(is_undeclared_limit));
}

bool repeats_a_failure(const Preparation& prepared, const Job& job, const Case& chosen) {
  return is_wrong(prepared, chosen) ||
         (has_failed(prepared, chosen, Cause::empty_input) && is_empty(job, chosen));
}

/// Keeps the costly stresses that nobody asked for from taking too long, or failing a right kernel.
class Budget {
 public:
  explicit Budget(double seconds) : seconds_(seconds) {}

  Outcome run(const RunCase& run_case, Job job, const Case& chosen) {
    double& spent = spent_[subject_of(chosen.id)];
    if (spent >= seconds_) return {Verdict::unsupported, budget_is_spent(seconds_)};
    job.most_seconds = seconds_;
    const Stopwatch watch;
    Outcome outcome = run_case(job, chosen);
    spent += watch.seconds();
    if (outcome.cause == Cause::not_capturable) return {Verdict::unsupported, outcome.message};
    return outcome;
  }

 private:
  double seconds_;
  std::map<std::string, double> spent_;
};

/// One pass over the plan. `sanitizer` names the tool that `run_case` uses, if any.
void verify_plan(Preparation& prepared, const RunCase& run_case, const std::string& sanitizer,
                 Budget* budget) {
  const RunOptions& options = prepared.options;
  const std::string title = sanitizer.empty() ? "" : "Under " + sanitizer + ", running";
  options.observer->starting_pass(title, prepared.plan, prepared.results);

  for (const Job& job : prepared.plan) {
    for (Case chosen : job.cases) {
      if (!sanitizer.empty()) chosen.id.conditions.emplace_back("sanitizer", sanitizer);
      chosen.overlaps_calls = !has_failed(prepared, chosen, Cause::concurrent_calls);
      options.observer->starting(chosen);
      // One diagnosis says more than hundreds like it.
      CaseResult result{job, chosen, {Verdict::unsupported, "not run after its first failure"}};
      const bool is_costly = budget != nullptr && (!is_cheap(job.stress) || !sanitizer.empty());
      if (!repeats_a_failure(prepared, job, chosen)) {
        result.outcome = is_costly ? budget->run(run_case, job, chosen) : run_case(job, chosen);
      }
      if (result.outcome.failed()) {
        options.observer->failing(result);
        if (sanitizer.empty()) result = explained(*options.registry, run_case, std::move(result));
      }
      prepared.record(result, options.settings);
    }
  }
}

void verify_under_sanitizers(Preparation& prepared, Budget* budget) {
  RunOptions& options = prepared.options;
  if (!prepared.results.machines.front().gpu) throw MachineError("--sanitize needs a GPU path");
  prepared.supervisor->retire_worker();
  options.settings.exact_buffers = true;
  for (const std::string& tool : options.sanitizers) {
    Sanitizer sanitizer(tool, *options.registry, options.settings, options.isolation);
    verify_plan(prepared, std::bind_front(&Sanitizer::run, &sanitizer), tool, budget);
    sanitizer.finish();
  }
}

/// Inputs outside its domain may make a reference write out of bounds, so these jobs come last.
/// They and the costly ones may end a process, and so run in the caller's own only if it asks for
/// them.
void order_stresses(Preparation& prepared, const Selection& selection) {
  const RunOptions& options = prepared.options;
  const auto drop = [&](const auto& holds) {
    return selection.stress.empty() &&
           std::erase_if(prepared.plan, [&](const Job& job) { return holds(job.stress); }) > 0;
  };
  if (!options.isolation.enabled) drop(leaves_range);
  if ((!options.isolation.enabled || options.budget_seconds == 0) && drop(std::not_fn(is_cheap))) {
    prepared.results.notes.emplace_back(
        "The stresses graph, races, thin and huge were left out. The command `verify` runs them.");
  }
  std::ranges::stable_partition(prepared.plan, std::not_fn(leaves_range), &Job::stress);
}

/// Says which of the stresses that were asked for have no case.
void note_missing_stresses(Preparation& prepared, const Selection& selection) {
  std::vector<std::string_view> missing;
  for (const StressKind& kind : stress_kinds) {
    // Every ordinary case on the GPU meets `unset`.
    const bool is_met = kind.stress == Stress::unset ||
                        std::ranges::count(prepared.plan, kind.stress, &Job::stress) > 0;
    if (!is_met && includes_stress(selection.stress, kind.stress)) missing.push_back(kind.name);
  }
  if (missing.empty()) return;
  prepared.results.notes.push_back(
      fmt::format("Left out, since the selected paths, sizes or file allow no such case: {}.",
                  fmt::join(missing, ", ")));
}

/// Where racecheck cannot run, its cases are listed as skipped.
void verify_under_racecheck(Preparation& prepared, Budget* budget) {
  try {
    if (!prepared.options.isolation.enabled) throw MachineError("it needs worker processes");
    prepared.options.sanitizers = {"racecheck"};
    verify_under_sanitizers(prepared, budget);
  } catch (const MachineError& lack) {
    for (const Job& job : prepared.plan) {
      for (const Case& chosen : job.cases) {
        prepared.results.skipped.push_back({chosen.id, std::string("racecheck: ") + lack.what()});
      }
    }
  }
}

}  // namespace

core::Results verify(const Selection& selection, const RunOptions& run_options) {
  RunOptions options = run_options;
  const bool sanitizes = !options.sanitizers.empty();
  if (sanitizes && !options.isolation.enabled)
    throw UsageError("--sanitize needs worker processes");
  if (sanitizes && !selection.stress.empty()) {
    throw UsageError("--stress and --sanitize are separate runs; give one of them");
  }
  if (sanitizes && options.largest == 0) options.largest = largest_under_sanitizer;

  Preparation prepared(selection, options, Mode::verify,
                       sanitizes ? Scope::sanitize : Scope::verify);
  prepared.results.preset = core::verify_preset;
  require_named_variants(prepared.plan, selection);
  note_missing_stresses(prepared, selection);
  prepared.results.skipped = fit_to_machine(prepared.plan, prepared.supervisor->inventory());
  if (sanitizes) {
    verify_under_sanitizers(prepared, nullptr);
    fail_unchecked_variants(prepared.results);
    return std::move(prepared.results);
  }

  order_stresses(prepared, selection);
  Budget allowed(options.budget_seconds);
  Budget* const budget = selection.stress.empty() ? &allowed : nullptr;
  Plan for_racecheck = prepared.racecheck_plan(selection);
  verify_plan(prepared, std::bind_front(run_in_worker, std::ref(*prepared.supervisor)), {}, budget);
  if (selection.stress.empty()) {
    // Unless they were asked for, the cheap stresses are extras that run where they apply.
    std::erase_if(prepared.results.skipped, [](const core::Skip& skip) {
      const core::Value* stress = core::find(skip.id.conditions, "stress");
      return stress != nullptr &&
             find_named(stress_kinds, "stress", core::to_text(*stress)).is_cheap;
    });
  }
  fail_unchecked_variants(prepared.results);
  prepared.plan = std::move(for_racecheck);
  keep_cases(prepared.plan, [&](const Case& each) { return !is_wrong(prepared, each); });
  if (!prepared.plan.empty()) verify_under_racecheck(prepared, budget);
  return std::move(prepared.results);
}

}  // namespace warpgauge
