#pragma once

#include <memory>

#include "isolation/process.hpp"
#include "isolation/supervisor.hpp"
#include "warpgauge/run.hpp"

namespace warpgauge::bench {

/// A sanitizer slows a kernel so much that its cases have at most this many items.
inline constexpr std::int64_t largest_under_sanitizer = 1 << 16;

/// What every way of running cases starts from: a plan, and a supervisor whose machine can run it.
class Preparation {
 public:
  Preparation(const Selection& selection, RunOptions run_options, Mode mode, Scope scope);

  /// Files the outcome as rows, a failure or a skip, and tells the observer.
  void record(const CaseResult& result, const Settings& settings, int machine = 0);

  /// The small cases on which racecheck adds to the `races` stress, if that is in the plan.
  Plan racecheck_plan(Selection selection);

  RunOptions options;  // with `registry` and `observer` set
  Plan plan;
  std::unique_ptr<Supervisor> supervisor;
  core::Results results;  // with the machine, the command and the notes, but no cases yet
  int first_machine = 0;  // where in the results this attempt's machines start
};

/// Times the plan's cases on one GPU, or on all of them at once, and records them.
void run_plan(Preparation& prepared);

/// Refuses `run --counters` before the run, where it cannot work.
void require_counters(const Inventory& inventory);

/// Profiles those `device` rows of the plan's workloads that have no counters yet.
void add_counters(Preparation& prepared, Plan plan);

/// The one that the options name, or else this program's.
const Registry& registry_of(const RunOptions& options);

/// Narrows the plan to one case, by default `tuned` on `device`. More is a UsageError.
void keep_one_case(Plan& plan, const Selection& selection);

}  // namespace warpgauge::bench
