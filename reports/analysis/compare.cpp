#include "warpgauge/reports/compare.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "analysis/change.hpp"
#include "privacy.hpp"
#include "text.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::reports {
namespace {

using Names = std::vector<std::string>;
using Estimator = Change (*)(const PooledCase& before, const PooledCase& after);

constexpr const char* timed_differently = "timed differently";

bool allows(const Names& names, const std::string& name) {
  return names.empty() || std::ranges::count(names, name) > 0;
}

/// Values are compared as text, in which 8 and 8.0 are the same.
bool has_value(const core::CaseId& id, const std::string& name, const core::Value& wanted) {
  const core::Value* value = core::find(id.params, name);
  return value && core::to_text(*value) == core::to_text(wanted);
}

bool is_selected(const core::CaseId& id, const CompareOptions& options) {
  const auto has_a_listed_value = [&](const auto& param) {
    return std::ranges::any_of(options.params, [&](const auto& listed) {
      return listed.first == param.first && has_value(id, listed.first, listed.second);
    });
  };
  return allows(options.workloads, id.workload) && allows(options.variants, id.variant) &&
         allows(options.paths, id.path) && std::ranges::all_of(options.params, has_a_listed_value);
}

/// The `alloc` and `transfer` rows on `device` time the host, so they gate only when asked for.
bool gates_on_time(const PooledCase& entry, const CompareOptions& options) {
  if (!is_selected(*entry.id, options)) return false;
  if (!options.paths.empty()) return true;
  return core::path_named(entry.id->path).is_resident() &&
         (entry.row().kind == core::Kind::workload || !options.workloads.empty());
}

/// A misspelt name must not quietly narrow the gate.
void check_selection(const std::vector<CaseChange>& cases, const CompareOptions& options) {
  const auto check = [&](std::string_view what, const Names& wanted,
                         std::string core::CaseId::* part) {
    std::set<std::string> known;
    for (const CaseChange& entry : cases) known.insert(entry.id.*part);
    for (const std::string& name : wanted) {
      if (known.contains(name)) continue;
      throw UsageError(
          printable(fmt::format("neither run has the {} '{}'; they have {}", what, name,
                                list_in_words({known.begin(), known.end()}, 20))));
    }
  };
  if (cases.empty()) return;
  check("workload", options.workloads, &core::CaseId::workload);
  check("variant", options.variants, &core::CaseId::variant);
  check("path", options.paths, &core::CaseId::path);
  for (const auto& param : options.params) {
    const auto has_it = [&](const CaseChange& c) {
      return has_value(c.id, param.first, param.second);
    };
    if (std::ranges::none_of(cases, has_it)) {
      throw UsageError(
          printable("neither run has a case with " + core::to_text(core::Params{param})));
    }
  }
  if (std::ranges::none_of(cases,
                           [&](const CaseChange& c) { return is_selected(c.id, options); })) {
    throw UsageError("the selection matches no case of either run");
  }
}

/// "launch graph then, and single now", or nothing if the mode is the same.
std::string change_of_launch(const PooledCase& before, const PooledCase& after) {
  const std::string then = core::launch_of(before.row());
  const std::string now = core::launch_of(after.row());
  return then == now ? "" : fmt::format("launch {} then, and {} now", then, now);
}

/// Why the two times would differ even for the same code, or nothing.
std::string why_incomparable(const PooledCase& before, const PooledCase& after) {
  if (have_different_input(before, after)) {
    return "the new run's input has the same name, but holds other data";
  }
  if (!before.timed() || !after.timed() || before.row().kind != core::Kind::workload) return {};
  const bool is_from_two_releases = before.row().launch.empty() != after.row().launch.empty();
  if (is_from_two_releases && before.id->cache == "cold" &&
      core::path_named(before.id->path).memory == core::Memory::pageable) {
    return fmt::format("{}: 0.1.0 left the host's caches warm, so store a new baseline",
                       timed_differently);
  }
  const auto is_single = [](const PooledCase& entry) {
    return core::launch_of(entry.row()) == "single";
  };
  if (is_single(before) == is_single(after)) return {};
  // `auto` may choose either for a case on the edge, which a new baseline would not change.
  const PooledCase& single = is_single(before) ? before : after;
  if (single.median > core::long_call_seconds || single.has_flag("includes-events")) return {};
  return fmt::format("{}: {}. Store a new baseline, or give both one --launch", timed_differently,
                     change_of_launch(before, after));
}

void compare_times(CaseChange& result, const PooledCase& before, const PooledCase& after,
                   const CompareOptions& options, Estimator estimate_change) {
  const auto [change, interval] = estimate_change(before, after);
  const double threshold = options.threshold_percent / 100;
  result.change = change;
  result.interval = interval;
  result.gates = gates_on_time(before, options);
  if (change > threshold && interval.low > 0) result.outcome = Fate::slower;
  if (change < -threshold && interval.high < 0) result.outcome = Fate::faster;
  result.flags = before.flags;
  for (const std::string& flag : after.flags) add_once(result.flags, flag);
  result.detail = join(result.flags, ", ");
  result.launch_change = change_of_launch(before, after);
}

/// `before` is null for a new case, and `after` for one that is gone.
CaseChange compare_case(const PooledCase* before, const PooledCase* after,
                        const CompareOptions& options, Estimator estimator) {
  CaseChange result{.id = *(before ? before : after)->id,
                    .old_seconds = before ? before->median : 0,
                    .new_seconds = after ? after->median : 0};
  const bool failed_before = before && before->failure;
  if (after && after->failure) {
    result.outcome = failed_before ? Fate::still_failing : Fate::now_failing;
    result.gates = true;
    result.detail = after->failure->status + ": " + after->failure->message;
  } else if (!before) {
    result.outcome = Fate::added;
  } else if (!after || (before->timed() && !after->timed())) {
    result.outcome = Fate::gone;
    result.gates = is_selected(result.id, options);
    if (after) result.detail = "checked, but not timed";
  } else if (failed_before) {
    result.outcome = Fate::fixed;
  } else if (std::string reason = why_incomparable(*before, *after); !reason.empty()) {
    result.outcome = Fate::gone;
    result.timed_differently = !have_different_input(*before, *after);
    result.gates = result.timed_differently ? gates_on_time(*before, options)
                                            : is_selected(result.id, options);
    result.new_seconds = 0;
    result.detail = std::move(reason);
  } else if (result.compared()) {
    compare_times(result, *before, *after, options, estimator);
  }
  return result;
}

/// Pairs cases by name. Where merged results hold a name more than once, cases from the same kind
/// of GPU pair first.
std::vector<CaseChange> compare_cases(const core::Results& old_run, const core::Results& new_run,
                                      const CompareOptions& options, Estimator estimator) {
  const std::vector<PooledCase> old_cases = pool_cases(old_run);
  const std::vector<PooledCase> new_cases = pool_cases(new_run);
  std::map<std::string, std::vector<const PooledCase*>> unpaired;
  for (const PooledCase& entry : new_cases) unpaired[entry.id->name()].push_back(&entry);
  std::vector<const PooledCase*> partners(old_cases.size());
  for (const bool any_gpu : {false, true}) {
    for (std::size_t i = 0; i < old_cases.size(); ++i) {
      if (partners[i]) continue;
      std::vector<const PooledCase*>& candidates = unpaired[old_cases[i].id->name()];
      const auto& gpu = machine_of(old_run, old_cases[i].machine).gpu;
      const auto found = std::ranges::find_if(candidates, [&](const PooledCase* candidate) {
        return any_gpu || machine_of(new_run, candidate->machine).gpu == gpu;
      });
      if (found == candidates.end()) continue;
      partners[i] = *found;
      candidates.erase(found);
    }
  }

  std::map<std::string, std::string> skip_reasons;
  for (const core::Skip& skip : new_run.skipped)
    skip_reasons[skip.id.name()] = "skipped: " + skip.reason;
  std::vector<CaseChange> changes;
  for (std::size_t i = 0; i < old_cases.size(); ++i) {
    CaseChange& change =
        changes.emplace_back(compare_case(&old_cases[i], partners[i], options, estimator));
    if (!partners[i]) change.detail = skip_reasons[change.id.name()];
  }
  for (const PooledCase& entry : new_cases) {
    if (std::ranges::count(unpaired[entry.id->name()], &entry) == 0) continue;
    changes.push_back(compare_case(nullptr, &entry, options, estimator));
  }
  return changes;
}

Names warnings_about(const core::Results& old_run, const core::Results& new_run) {
  Names warnings;
  const auto warn_if_unlike = [&](std::string_view what, const auto& describe_machine) {
    const auto listed = [&](const core::Results& results) {
      Names names;
      for (const core::Machine& machine : results.machines)
        add_once(names, describe_machine(machine));
      std::ranges::sort(names);
      return list_in_words(names, names.size());
    };
    if (listed(old_run) == listed(new_run)) return;
    warnings.push_back(fmt::format("The {} differ: {} in the old run, {} in the new.", what,
                                   listed(old_run), listed(new_run)));
  };
  warn_if_unlike("GPUs",
                 [](const core::Machine& machine) { return machine.gpu.value_or("no GPU"); });
  warn_if_unlike("CPUs", [](const core::Machine& machine) {
    return fmt::format("{} ({})", machine.cpu, count_of(machine.cores, "core"));
  });
  if (old_run.partial) warnings.emplace_back("The old run is partial.");
  if (new_run.partial) warnings.emplace_back("The new run is partial.");
  if (old_run.seed != new_run.seed) {
    warnings.emplace_back("The seeds differ, and so do the inputs.");
  }
  return warnings;
}

/// A variant that begins to synchronise loses its graph, and that is a true change in its time.
void warn_of_other_launches(Comparison& comparison) {
  for (const CaseChange& entry : comparison.cases) {
    if (!entry.compared() || entry.launch_change.empty()) continue;
    comparison.warnings.push_back(printable(
        fmt::format("{} was timed differently: {}.", entry.id.name(), entry.launch_change)));
  }
}

void judge(Comparison& comparison, const CompareOptions& options) {
  const std::string too_slow =
      fmt::format("slower by more than {:g}% and the noise", options.threshold_percent);
  std::map<std::pair<Fate, std::string>, std::size_t> failing;
  std::size_t gated = 0;
  for (const CaseChange& entry : comparison.cases) {
    if (entry.gates && entry.compared()) ++gated;
    if (!entry.fails()) continue;
    std::string reason = entry.outcome == Fate::now_failing ? "now failing" : too_slow;
    if (entry.outcome == Fate::gone) reason = entry.timed_differently ? timed_differently : "gone";
    ++failing[{entry.outcome, reason}];
  }
  Names reasons;
  for (const auto& [kind, count] : failing)
    reasons.push_back(count_of(count, "case") + " " + kind.second);
  comparison.passed = reasons.empty() && gated > 0;
  if (comparison.passed) {
    comparison.verdict =
        fmt::format("Passed: of {} gated on time, none is {}.", count_of(gated, "case"), too_slow);
  } else if (!reasons.empty()) {
    comparison.verdict = "Failed: " + join(reasons, "; ") + ".";
  } else {
    comparison.verdict = "Failed: no case that gates has a time in both runs.";
    if (options.paths.empty()) {
      comparison.verdict += " Only device rows gate, unless --path names others.";
    }
  }
}

/// A slow-down past the threshold passes if the noise could explain it, but not in silence.
void warn_of_unresolved(Comparison& comparison, const CompareOptions& options) {
  const auto count = std::ranges::count_if(comparison.cases, [&](const CaseChange& entry) {
    return entry.gates && entry.outcome == Fate::same &&
           100 * entry.change > options.threshold_percent;
  });
  if (count == 0) return;
  comparison.warnings.push_back(fmt::format(
      "{} slowed by more than {:g}%, but within the noise. More repetitions may settle that.",
      count_of(count, "case"), options.threshold_percent));
}

Comparison compare_runs(const core::Results& old_run, const core::Results& new_run,
                        const CompareOptions& options, Estimator estimator) {
  if (!std::isfinite(options.threshold_percent) || options.threshold_percent < 0) {
    throw UsageError(fmt::format("the threshold must be a percentage of 0 or more, not {}",
                                 options.threshold_percent));
  }
  Comparison comparison;
  comparison.cases = compare_cases(for_sharing(old_run), for_sharing(new_run), options, estimator);
  check_selection(comparison.cases, options);
  comparison.warnings = warnings_about(old_run, new_run);
  warn_of_other_launches(comparison);
  judge(comparison, options);
  return comparison;
}

}  // namespace

bool CaseChange::fails() const {
  return gates &&
         (outcome == Fate::slower || outcome == Fate::gone || outcome == Fate::now_failing);
}

Comparison compare_results(const core::Results& old_run, const core::Results& new_run,
                           const CompareOptions& options) {
  return compare_runs(old_run, new_run, options, separate_change);
}

Comparison compare_paired(const core::Results& old_run, const core::Results& new_run,
                          const CompareOptions& options) {
  Comparison comparison = compare_runs(old_run, new_run, options, paired_change);
  warn_of_unresolved(comparison, options);
  return comparison;
}

}  // namespace warpgauge::reports
