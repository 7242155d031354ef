// `run`, `resume` and `run_one_case`: all that comes before and after the cases themselves.

#include <set>
#include <tuple>

#include <fmt/format.h>

#include "gpu/link_meter.hpp"
#include "problem/cause.hpp"
#include "run/build_digest.hpp"
#include "run/preparation.hpp"
#include "run/unchecked.hpp"
#include "warpgauge/core/figures.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge {
namespace {

using namespace bench;

const char* preset_name(Scope scope) {
  if (scope == Scope::full) return "full";
  return scope == Scope::headline ? "headline" : "quick";
}

/// Applies the filter and the sampling limits, names the run, and takes the shard.
void narrow(Preparation& prepared) {
  const RunOptions& options = prepared.options;
  Plan& plan = prepared.plan;
  filter_cases(plan, options.filter);
  for (Job& job : plan) {
    job.limits.min_seconds = options.min_seconds;
    job.limits.fixed_samples = options.fixed_samples;
  }
  options.observer->planned(plan);

  // The digest is equal for two runs only if they measure the same, and so can resume or merge.
  const Settings& settings = options.settings;
  prepared.results.plan =
      plan_digest(plan, {fmt::format("{} {} {}", settings.repetitions, settings.check_every_sample,
                                     static_cast<int>(options.launch))});
  prepared.results.preset = preset_name(options.preset);
  prepared.results.shard = options.shard;
  if (options.shard) plan = take_shard(plan, *options.shard);
}

void leave_out_wrong_variants(Preparation& prepared) {
  prepared.results.failures = prepared.options.known_failures;
  for (const core::Failure& failure : prepared.results.failures) {
    if (is_undeclared_limit(failure)) continue;
    keep_cases(prepared.plan,
               [&](const Case& each) { return code_of(each.id) != code_of(failure.id); });
  }
}

void require_same_run(const core::Results& stored, const core::Results& fresh) {
  const auto shard_of = [](const core::Results& run) {
    const core::Shard shard = run.shard.value_or(core::Shard{});
    return std::pair(shard.index, shard.count);
  };
  if (stored.plan != fresh.plan || shard_of(stored) != shard_of(fresh)) {
    throw UsageError(
        "the stored results are of another run or input, which --resume cannot "
        "finish; that was: " +
        stored.command_line);
  }
  const core::Machine& then = stored.machines.front();
  const core::Machine& now = fresh.machines.front();
  if (then.gpu != now.gpu || then.commit != now.commit) {
    throw UsageError(
        fmt::format("the stored results are from {} at commit {}, so this run cannot finish them",
                    then.gpu.value_or("no GPU"), then.commit));
  }
  if (stored.build != fresh.build) {
    throw UsageError(
        "the stored results are from another build of this program, whose kernels may differ; run "
        "it again without --resume");
  }
}

/// The index of the machine that the remaining cases run on. A row must keep the host and the
/// cores that it was measured with, so where those have changed, this adds a machine.
int continue_on(const core::Machine& now, std::vector<core::Machine>& machines) {
  const auto facts = [](const core::Machine& machine) {
    return std::tie(machine.host, machine.cpu, machine.cores, machine.driver);
  };
  // The machines of the latest attempt come last, one for each GPU.
  for (auto index = static_cast<int>(machines.size()) - 1;
       index >= 0 && facts(machines[index]) == facts(now); --index) {
    if (machines[index].device == now.device) return index;
  }
  machines.push_back(now);
  return static_cast<int>(machines.size()) - 1;
}

/// Takes over the stored cases, and drops them from the plan. Skipped ones get another chance.
void take_over(core::Results stored, Preparation& prepared) {
  require_same_run(stored, prepared.results);
  std::set<std::string> done;
  for (const core::Row& row : stored.rows) done.insert(row.id.name());
  for (const core::Failure& failure : stored.failures) done.insert(failure.id.name());
  keep_cases(prepared.plan, [&](const Case& each) { return !done.contains(each.id.name()); });
  prepared.first_machine = continue_on(prepared.results.machines.front(), stored.machines);
  stored.skipped = prepared.results.skipped;
  for (core::Skip& skip : stored.skipped) skip.machine = prepared.first_machine;
  prepared.results = std::move(stored);
}

/// The link drifts, so a machine's figure is the median of those taken beside its host-path cases.
void settle_link_ceilings(core::Results& results) {
  for (int machine = 0; machine < std::ssize(results.machines); ++machine) {
    std::vector<core::Ceilings> readings;
    for (const core::Row& row : results.rows) {
      if (row.machine == machine && core::path_named(row.id.path).crosses_link()) {
        readings.push_back(row.ceilings);
      }
    }
    if (!readings.empty()) set_link_medians(results.machines[machine].ceilings, readings);
  }
}

/// These are only measured when a case needs them, which is after the machine was described.
void collect_arithmetic_ceilings(core::Results& results) {
  for (const core::Row& row : results.rows) {
    for (const core::ArithmeticCeiling& each : core::arithmetic_ceilings) {
      double& flops = results.machines[row.machine].ceilings.*each.flops;
      if (flops == 0) flops = row.ceilings.*each.flops;
    }
  }
}

core::Results run_from(std::optional<core::Results> stored, const Selection& selection,
                       const RunOptions& options) {
  Preparation prepared(selection, options, Mode::time, options.preset);
  core::Results& results = prepared.results;
  narrow(prepared);
  results.build = build_digest();
  if (options.counters) require_counters(prepared.supervisor->inventory());

  leave_out_wrong_variants(prepared);
  const Plan whole_plan = prepared.plan;
  results.skipped = fit_to_machine(prepared.plan, prepared.supervisor->inventory());
  if (!results.skipped.empty()) {
    results.notes.push_back(
        fmt::format("{} cases were left out, because they do not fit the free memory.",
                    results.skipped.size()));
  }
  if (stored) take_over(std::move(*stored), prepared);

  RunObserver& observer = *prepared.options.observer;
  results.partial = true;
  observer.starting_pass("Running", prepared.plan, results);
  try {
    run_plan(prepared);
    results.partial = false;
    settle_link_ceilings(results);
    collect_arithmetic_ceilings(results);
    if (options.counters) add_counters(prepared, whole_plan);
  } catch (const std::exception&) {
    observer.ending_early(results);
    throw;
  }
  return std::move(results);
}

}  // namespace

core::Results run(const Selection& selection, const RunOptions& options) {
  return run_from(std::nullopt, selection, options);
}

core::Results resume(core::Results partial, const Selection& selection, const RunOptions& options) {
  return run_from(std::move(partial), selection, options);
}

Plan plan_run(const Selection& selection, const RunOptions& options) {
  Preparation prepared(selection, options, Mode::time, options.preset);
  narrow(prepared);
  return std::move(prepared.plan);
}

CaseResult run_one_case(const Selection& selection, const RunOptions& options) {
  Preparation prepared(selection, options, options.settings.mode, Scope::defaults);
  Plan& plan = prepared.plan;
  // `transfer` and `alloc` have no answer to write and no kernel to profile.
  prepared.options.registry->workload(plan.front().experiment);
  keep_one_case(plan, selection);
  plan.front().size_was_named = true;
  fit_to_machine(plan, prepared.supervisor->inventory());
  prepared.options.observer->starting_pass({}, plan, prepared.results);
  const Job& job = plan.front();
  return {job, job.cases.front(), prepared.supervisor->run(job, job.cases.front())};
}

}  // namespace warpgauge
