#include "analysis/runs.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <ranges>
#include <set>
#include <tuple>

#include "analysis/wording.hpp"
#include "text.hpp"
#include "warpgauge/core/error.hpp"

namespace warpgauge::reports {
namespace {

std::string contest_label(const PooledCase& entry) { return describe_path(*entry.id); }

/// What a workload's cases share. A failure does not say which parameters are sizes, so this comes
/// from all of them.
struct WorkloadFacts {
  core::Kind kind = core::Kind::workload;
  std::set<std::string> size_params;
  std::map<std::string, std::string> baseline_on_path;

  WorkloadFacts(const std::vector<PooledCase>& cases, const ReportOptions& options) {
    const auto rank = [&](const std::string& variant) {
      if (variant == options.baseline) return 0;
      return variant == "thrust" ? 1 : 2;
    };
    for (const PooledCase& entry : cases) {
      const core::CaseId& id = *entry.id;
      std::string& baseline = baseline_on_path.try_emplace(id.path, id.variant).first->second;
      if (rank(id.variant) < rank(baseline)) baseline = id.variant;
      if (entry.rows.empty()) continue;
      kind = entry.row().kind;
      size_params.insert(entry.row().size_params.begin(), entry.row().size_params.end());
    }
    if (size_params.empty()) size_params = {"n", "bytes", "kernels"};
  }

  core::Params select(core::Params params, bool sizes) const {
    std::erase_if(params,
                  [&](const auto& param) { return size_params.contains(param.first) != sizes; });
    return params;
  }
};

/// The rows' count of items, or else the first size, as for a transfer or where every case failed.
std::int64_t items_of(const std::vector<PooledCase>& cases, const core::Params& sizes) {
  for (const PooledCase& entry : cases) {
    if (entry.row().kind == core::Kind::workload && entry.row().items > 0) return entry.row().items;
  }
  // Text reads the same whether a tool has saved the size as 1024 or as 1024.0.
  return sizes.empty() ? 0 : std::strtoll(core::to_text(sizes.front().second).c_str(), nullptr, 10);
}

/// Sets each case's rank among its variant's settings, and returns the best of each variant.
std::vector<const PooledCase*> rank_variants(std::vector<PooledCase>& cases) {
  std::vector<PooledCase*> timed;
  for (PooledCase& entry : cases) {
    if (entry.timed()) timed.push_back(&entry);
  }
  std::ranges::stable_sort(timed, {}, &PooledCase::median);
  std::map<std::string, std::size_t> settings_seen;
  std::vector<const PooledCase*> ranking;
  for (PooledCase* entry : timed) {
    entry->setting_rank = settings_seen[entry->id->variant]++;
    if (entry->setting_rank == 0) ranking.push_back(entry);
  }
  return ranking;
}

InputResults make_problem(std::vector<PooledCase> cases, const WorkloadFacts& facts) {
  const core::CaseId& id = *cases.front().id;
  const core::Params sizes = facts.select(id.params, true);
  InputResults problem{
      items_of(cases, sizes), describe_input(id.params, id.input), describe(sizes), {}};
  for (std::vector<PooledCase>& rivals : group_by(std::move(cases), contest_label)) {
    Contest contest{rivals.front().id->path, contest_label(rivals.front()), std::move(rivals)};
    contest.ranking = rank_variants(contest.cases);
    const PooledCase* baseline = contest.fastest(facts.baseline_on_path.at(contest.path));
    for (PooledCase& entry : contest.cases) entry.baseline = baseline;
    problem.contests.push_back(std::move(contest));
  }
  return problem;
}

/// Gives the inputs that belong to one sweep the same name.
using Family = std::string (*)(const std::string& input);

std::string without_numbers(const std::string& input) {
  std::string pattern;
  for (const char letter : input) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit || !pattern.ends_with('*')) pattern += is_digit ? '*' : letter;
  }
  return pattern;
}

/// Each file is a sweep of its own. Named sets of arrays form as few sweeps as leave each one
/// input of a size: all together, or else those whose names differ only in their numbers.
Family family_for(const std::vector<PooledCase>& cases, const WorkloadFacts& facts) {
  const Family alone = [](const std::string& input) { return input; };
  const Family together = [](const std::string& /*input*/) { return std::string(); };
  if (!facts.size_params.contains("shape")) return alone;
  for (const Family family : {together, without_numbers}) {
    std::map<std::tuple<std::string, std::string, std::int64_t>, std::string> inputs;
    const auto has_own_size = [&](const PooledCase& entry) {
      const core::CaseId& id = *entry.id;
      const std::tuple place(family(id.input), core::to_text(facts.select(id.params, false)),
                             entry.row().items);
      return entry.rows.empty() || inputs.try_emplace(place, id.input).first->second == id.input;
    };
    if (std::ranges::all_of(cases, has_own_size)) return family;
  }
  return alone;
}

SizeSweep make_sweep(std::vector<PooledCase> cases, const WorkloadFacts& facts, Family family) {
  const core::CaseId& id = *cases.front().id;
  const core::Params settings = facts.select(id.params, false);
  SizeSweep sweep{settings, describe_input(settings, family(id.input)), {}};
  const auto input = [](const PooledCase& entry) {
    return std::to_string(entry.machine) + "\n" + entry.id->input + "\n" +
           core::to_text(entry.id->params);
  };
  for (std::vector<PooledCase>& group : group_by(std::move(cases), input)) {
    sweep.problems.push_back(make_problem(std::move(group), facts));
  }
  std::ranges::stable_sort(sweep.problems, {}, &InputResults::items);
  return sweep;
}

WorkloadResults make_workload(std::vector<PooledCase> cases, const ReportOptions& options) {
  const WorkloadFacts facts(cases, options);
  WorkloadResults workload{.name = cases.front().id->workload, .kind = facts.kind, .sweeps = {}};
  const Family family = family_for(cases, facts);
  const auto setting = [&](const PooledCase& entry) {
    std::string key = family(entry.id->input);
    for (const auto& size : facts.select(entry.id->params, true)) key += "\n" + size.first;
    return key + "\n" + core::to_text(facts.select(entry.id->params, false));
  };
  for (std::vector<PooledCase>& group : group_by(std::move(cases), setting)) {
    workload.sweeps.push_back(make_sweep(std::move(group), facts, family));
  }
  return workload;
}

bool alike(const core::Machine& a, const core::Machine& b) {
  return std::tie(a.gpu, a.cpu, a.cores, a.commit, a.compiler_flags) ==
         std::tie(b.gpu, b.cpu, b.cores, b.commit, b.compiler_flags);
}

/// Machines with the same hardware and build, of which no two measured the same case.
struct MachineGroup {
  std::vector<int> machines;
  std::set<std::string> names;
  std::vector<PooledCase> cases;
};

std::vector<MachineGroup> group_machines(const core::Results& results) {
  std::map<int, std::vector<PooledCase>> by_machine;
  for (PooledCase& entry : pool_cases(results))
    by_machine[entry.machine].push_back(std::move(entry));
  for (const core::Skip& skip : results.skipped) by_machine.try_emplace(skip.machine);
  if (by_machine.empty()) by_machine.try_emplace(0);

  std::vector<MachineGroup> groups;
  for (auto& [index, cases] : by_machine) {
    std::set<std::string> names;
    for (const PooledCase& entry : cases) names.insert(entry.id->name());
    const core::Machine& machine = machine_of(results, index);
    auto group = std::ranges::find_if(groups, [&](const MachineGroup& other) {
      const auto taken = [&](const std::string& name) { return other.names.contains(name); };
      return alike(machine, machine_of(results, other.machines.front())) &&
             std::ranges::none_of(names, taken);
    });
    if (group == groups.end()) group = groups.emplace(group);
    group->machines.push_back(index);
    group->names.merge(names);
    std::ranges::move(cases, std::back_inserter(group->cases));
  }
  return groups;
}

/// Names each run for its hardware, then adds details to those that share a name.
void label_runs(std::vector<Run>& runs) {
  const auto first = [](const Run& run) -> const core::Machine& {
    return run.machine(run.machines[0]);
  };
  for (Run& run : runs) {
    run.label = first(run).gpu.value_or(first(run).cpu.empty() ? "CPU" : first(run).cpu);
  }
  const auto refine = [&](const auto& detail) {
    std::map<std::string, std::set<std::string>> details;
    for (const Run& run : runs) details[run.label].insert(detail(run));
    for (Run& run : runs) {
      if (details[run.label].size() > 1) run.label = join({run.label, detail(run)}, ", ");
    }
  };
  refine([&](const Run& run) { return first(run).commit.substr(0, 12); });
  refine([&](const Run& run) { return first(run).host; });
  refine([&](const Run& run) { return "run " + std::to_string(&run - runs.data() + 1); });
}

const PooledCase* fastest_among(const std::vector<Contest>& contests, const auto& counts) {
  const PooledCase* best = nullptr;
  for (const Contest& contest : contests) {
    const PooledCase* entry = counts(contest) ? contest.fastest() : nullptr;
    if (entry && (!best || entry->median < best->median)) best = entry;
  }
  return best;
}

}  // namespace

const PooledCase* Contest::fastest(std::string_view variant) const {
  const auto found = std::ranges::find_if(
      ranking, [&](const PooledCase* entry) { return entry->id->variant == variant; });
  return found == ranking.end() ? nullptr : *found;
}

std::vector<std::string> Contest::leaders() const {
  std::vector<std::string> names;
  for (const PooledCase* entry : ranking) {
    if (within_noise(*fastest(), *entry)) names.push_back(entry->id->variant);
  }
  return names;
}

const Contest* InputResults::contest(std::string_view wanted) const {
  const auto found = std::ranges::find(contests, wanted, &Contest::label);
  return found == contests.end() ? nullptr : &*found;
}

const PooledCase* InputResults::fastest_on(const core::PathKind& path) const {
  return fastest_among(contests, [&](const Contest& each) { return each.path == path.name; });
}

const PooledCase* InputResults::fastest_over_link() const {
  return fastest_among(contests, [](const Contest& each) { return each.kind().crosses_link(); });
}

std::vector<std::string> SizeSweep::contest_labels() const {
  std::vector<std::string> labels;
  for (const InputResults& problem : problems) {
    for (const Contest& contest : problem.contests) {
      if (contest.fastest()) add_once(labels, contest.label);
    }
  }
  return labels;
}

std::pair<const InputResults*, const Contest*> SizeSweep::main_contest() const {
  const auto preference = [](const Contest& contest) {
    return std::tuple(contest.label == core::device_path.name, contest.kind().is_resident(),
                      contest.kind().on_gpu);
  };
  const InputResults* best_problem = nullptr;
  const Contest* best = nullptr;
  for (const InputResults& problem : std::views::reverse(problems)) {
    for (const Contest& contest : problem.contests) {
      if (!contest.fastest() || (best && preference(contest) <= preference(*best))) continue;
      best_problem = &problem;
      best = &contest;
    }
  }
  return {best_problem, best};
}

const InputResults& SizeSweep::problem_with_most_paths() const {
  const auto paths = [](const InputResults& problem) {
    return std::ranges::count_if(problem.contests, [](const Contest& c) { return c.fastest(); });
  };
  return *std::ranges::max_element(problems.rbegin(), problems.rend(), {}, paths);
}

const SizeSweep& WorkloadResults::main_sweep() const {
  return *std::ranges::max_element(sweeps, {}, [](const SizeSweep& sweep) {
    std::ptrdiff_t timed = 0;
    for (const InputResults& problem : sweep.problems) {
      for (const Contest& contest : problem.contests) {
        timed += std::ranges::count_if(contest.cases, &PooledCase::timed);
      }
    }
    return timed;
  });
}

std::vector<std::pair<const Run&, const WorkloadResults&>> runs_with(std::span<const Run> runs,
                                                                     std::string_view name) {
  std::vector<std::pair<const Run&, const WorkloadResults&>> found;
  for (const Run& run : runs) {
    const auto named = run.by_name.find(name);
    if (named != run.by_name.end()) found.emplace_back(run, *named->second);
  }
  return found;
}

void check_baseline(std::span<const core::Results> runs, const ReportOptions& options) {
  if (options.baseline.empty()) return;
  std::set<std::string> variants;
  for (const core::Results& results : runs) {
    for (const core::Row& row : results.rows) variants.insert(row.id.variant);
    for (const core::Failure& failure : results.failures) variants.insert(failure.id.variant);
  }
  if (variants.contains(options.baseline)) return;
  throw UsageError(
      printable("the baseline '" + options.baseline + "' is not in the results" +
                (variants.empty()
                     ? ""
                     : ", which hold " + list_in_words({variants.begin(), variants.end()}, 20))));
}

std::vector<Run> analyse(std::span<const core::Results> results, const ReportOptions& options) {
  std::vector<Run> runs;
  for (const core::Results& file : results) {
    for (MachineGroup& group : group_machines(file)) {
      Run& run = runs.emplace_back();
      run.results = &file;
      run.machines = group.machines;
      const auto name = [](const PooledCase& entry) { return entry.id->workload; };
      for (std::vector<PooledCase>& cases : group_by(std::move(group.cases), name)) {
        run.workloads.push_back(make_workload(std::move(cases), options));
      }
      std::ranges::stable_sort(run.workloads, {}, &WorkloadResults::kind);
      for (const WorkloadResults& workload : run.workloads) run.by_name[workload.name] = &workload;
    }
  }
  label_runs(runs);
  return runs;
}

std::vector<PlacedCase> cases_of(const WorkloadResults& workload, Sizes sizes) {
  std::vector<PlacedCase> cases;
  for (const SizeSweep& sweep : workload.sweeps) {
    for (auto problem = sweep.problems.begin(); problem != sweep.problems.end(); ++problem) {
      for (const Contest& contest : problem->contests) {
        const auto ran_it = [&](const InputResults& larger) {
          return larger.contest(contest.label);
        };
        if (sizes == Sizes::largest && std::any_of(problem + 1, sweep.problems.end(), ran_it)) {
          continue;
        }
        for (const PooledCase& entry : contest.cases) cases.push_back({*problem, contest, entry});
      }
    }
  }
  return cases;
}

}  // namespace warpgauge::reports
