#include "warpgauge/bench/plan.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include <fmt/format.h>
#include <regex.h>

#include "plan/experiment.hpp"
#include "plan/proposals.hpp"
#include "warpgauge/core/units.hpp"
#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {
namespace {

using Names = std::vector<std::string>;

Names known_names(const std::vector<ExperimentInfo>& experiments, Names ExperimentInfo::* list) {
  Names known;
  for (const ExperimentInfo& info : experiments) {
    for (const std::string& name : info.*list) {
      if (std::ranges::count(known, name) == 0) known.push_back(name);
    }
  }
  return known;
}

void require_known(const std::vector<ExperimentInfo>& experiments, const Selection& selection) {
  const auto require = [&](std::string_view kind, const std::string& name,
                           Names ExperimentInfo::* list) {
    const Names known = known_names(experiments, list);
    if (std::ranges::count(known, name) == 0) throw unknown_name(kind, name, known);
  };
  for (const std::string& name : selection.variants)
    require("variant", name, &ExperimentInfo::variants);
  for (const std::string& name : selection.paths) require("path", name, &ExperimentInfo::paths);
  for (const auto& axis : selection.params)
    require("parameter", axis.first, &ExperimentInfo::parameters);
  for (const Tunable& tunable : selection.tune)
    require("tunable", tunable.name, &ExperimentInfo::tunables);
  includes_stress(selection.stress, Stress::none);  // This refuses an unknown kind.
  if (selection.input.empty()) return;
  if (selection.workloads.empty()) throw UsageError("--input needs a workload to be named");
  for (const ExperimentInfo& info : experiments) {
    if (!info.reads_files) throw UsageError(info.name + " reads no file, so it takes no --input");
  }
}

double seconds_of(const Job& job) {
  return std::accumulate(job.cases.begin(), job.cases.end(), 0.0,
                         [](double sum, const Case& each) { return sum + each.seconds; });
}

/// Why the case does not fit, or nothing.
std::string misfit(const Case& candidate, const Inventory& inventory) {
  const auto lack = [](std::int64_t needed, std::int64_t free, std::string_view kind) {
    return fmt::format("needs {} of {} memory, and {} is free",
                       core::format_bytes(static_cast<double>(needed)), kind,
                       core::format_bytes(static_cast<double>(free)));
  };
  if (candidate.device_bytes > inventory.free_device_bytes) {
    return lack(candidate.device_bytes, inventory.free_device_bytes, "GPU");
  }
  const std::int64_t host_bytes =
      candidate.host_bytes + (inventory.shares_memory ? candidate.device_bytes : 0);
  if (host_bytes > inventory.free_host_bytes) {
    return lack(host_bytes, inventory.free_host_bytes, "host");
  }
  return {};
}

}  // namespace

std::vector<Experiment> all_experiments(const Registry& registry) {
  std::vector<Experiment> experiments;
  for (const WorkloadEntry& workload : registry.workloads()) {
    experiments.push_back(workload_experiment(workload));
  }
  experiments.push_back(transfer_experiment());
  experiments.push_back(alloc_experiment());
  return experiments;
}

std::vector<ExperimentInfo> list_experiments(const Registry& registry) {
  std::vector<ExperimentInfo> all;
  for (const auto& experiment : all_experiments(registry)) all.push_back(experiment.info);
  return all;
}

std::vector<std::string> paths_of(const VariantEntry& variant) {
  std::vector<std::string> paths;
  for (const core::PathKind& path : core::path_kinds) {
    if (can_run_on(variant, path)) paths.emplace_back(path.name);
  }
  return paths;
}

Plan make_plan(const Registry& registry, const Request& request) {
  return make_plan(all_experiments(registry), request);
}

Plan make_plan(const std::vector<Experiment>& all, const Request& request) {
  const Selection& selection = request.selection;
  std::vector<ExperimentInfo> experiments;
  std::ranges::transform(all, std::back_inserter(experiments), &Experiment::info);
  for (const std::string& name : selection.workloads) find_named(experiments, "workload", name);
  std::erase_if(experiments,
                [&](const ExperimentInfo& info) { return !picks(selection.workloads, info.name); });
  require_known(experiments, selection);

  Plan plan;
  for (const Experiment& experiment : all) {
    const ExperimentInfo& info = experiment.info;
    const auto lacks = [&](const auto& axis) {
      return std::ranges::count(info.parameters, axis.first) == 0;
    };
    if (!picks(selection.workloads, info.name)) continue;
    if (selection.workloads.empty() && std::ranges::any_of(selection.params, lacks)) continue;
    try {
      std::ranges::move(experiment.plan(request), std::back_inserter(plan));
    } catch (const UsageError& error) {
      if (selection.workloads.size() == 1) throw;
      throw UsageError(fmt::format("{}: {}", info.name, error.what()));
    }
  }
  // Kinds of stress that are named run alone.
  if (!picks(selection.stress, every_stress)) {
    std::erase_if(plan, [](const Job& job) { return job.stress == Stress::none; });
  }
  keep_cases(plan, [](const Case&) { return true; });
  if (plan.empty() && !selection.stress.empty()) {
    throw UsageError(
        fmt::format("no selected case can run under that stress; most kinds need the device path{}",
                    request.largest > 0 ? ", and --largest may leave out the rest" : ""));
  }
  if (plan.empty()) {
    throw UsageError("the selection matches no case; `warpgauge list` shows each variant's paths");
  }
  return plan;
}

void keep_cases(Plan& plan, const std::function<bool(const Case&)>& keep) {
  for (Job& job : plan) std::erase_if(job.cases, std::not_fn(keep));
  std::erase_if(plan, [](const Job& job) { return job.cases.empty(); });
}

void filter_cases(Plan& plan, const std::string& filter) {
  if (filter.empty() || filter == "all") return;
  const bool inverted = filter.starts_with('-');
  regex_t compiled;
  if (regcomp(&compiled, filter.c_str() + (inverted ? 1 : 0), REG_EXTENDED | REG_NOSUB) != 0) {
    throw UsageError(fmt::format("--benchmark_filter '{}' is not a regular expression", filter));
  }
  const std::unique_ptr<regex_t, void (*)(regex_t*)> pattern(&compiled, regfree);
  keep_cases(plan, [&](const Case& each) {
    return (regexec(pattern.get(), each.id.name().c_str(), 0, nullptr, 0) == 0) != inverted;
  });
  if (plan.empty()) {
    throw UsageError(fmt::format("--benchmark_filter '{}' matches no case", filter));
  }
}

std::int64_t count_cases(const Plan& plan) {
  std::int64_t count = 0;
  for (const Job& job : plan) count += std::ssize(job.cases);
  return count;
}

std::string plan_digest(const Plan& plan, std::initializer_list<std::string_view> circumstances) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a: std::hash may differ between builds
  const auto add = [&](std::string_view text) {
    for (const unsigned char letter : text) hash = (hash ^ letter) * 0x100000001b3;
  };
  for (const Job& job : plan) {
    for (const Case& each : job.cases) add(fmt::format("{} {}\n", each.id.name(), job.seed));
    if (job.input_digest != 0) add(fmt::to_string(job.input_digest));
  }
  std::ranges::for_each(circumstances, add);
  return fmt::format("{:016x}", hash);
}

Plan take_shard(const Plan& plan, core::Shard shard) {
  // The longest job first, each to the share that is lightest so far.
  std::vector<std::size_t> order(plan.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t i) { return seconds_of(plan[i]); });
  std::vector<double> loads(std::min<std::size_t>(shard.count, plan.size()));
  std::vector<std::size_t> mine;
  for (const std::size_t i : order) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += seconds_of(plan[i]);
    if (lightest - loads.begin() == shard.index - 1) mine.push_back(i);
  }
  std::ranges::sort(mine);
  Plan share;
  for (const std::size_t i : mine) share.push_back(plan[i]);
  return share;
}

std::vector<core::Skip> fit_to_machine(Plan& plan, const Inventory& inventory) {
  std::vector<core::Skip> left_out;
  for (const Job& job : plan) {
    for (const Case& candidate : job.cases) {
      const std::string reason = misfit(candidate, inventory);
      if (reason.empty()) continue;
      if (job.size_was_named) throw MachineError(candidate.id.name() + " " + reason);
      left_out.push_back({candidate.id, reason});
    }
  }
  keep_cases(plan, [&](const Case& candidate) { return misfit(candidate, inventory).empty(); });
  return left_out;
}

}  // namespace warpgauge::bench
