#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "warpgauge/bench/job.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

/// What the user picked. An empty list picks everything.
struct Selection {
  std::vector<std::string> workloads{};
  std::vector<std::string> variants{};
  std::vector<std::string> paths{};
  std::vector<std::pair<std::string, std::vector<std::string>>> params{};
  std::vector<Tunable> tune{};  // one with no values sweeps those that the variant suggests
  std::string input{};
  std::uint64_t seed = 1;
  int offset = 0;
  std::int64_t chunk_items = 0;
  /// An input that the `input` folder lacks is generated from the seed, and is not an error.
  bool generates_missing_inputs = false;
  /// For `verify`: names from `stress_kinds`, to run only those, or `every_stress`, to run them all
  /// after the ordinary cases.
  std::vector<std::string> stress{};
  /// With no `paths`, each preset's cases run where they usually do, but only among these.
  std::vector<std::string> usual_paths{};
};

/// Which of the cases that a workload offers.
enum class Scope { quick, headline, full, verify, sanitize, defaults };

/// All that decides which cases a plan holds.
struct Request {
  Selection selection{};
  Scope scope = Scope::defaults;
  bool cold_cache = true;
  std::int64_t largest = 0;  // if set, leaves out the offered cases with more items than this
};

using Plan = std::vector<Job>;

/// The names that can be selected in one workload or other experiment.
struct ExperimentInfo {
  std::string name;
  std::string about;
  std::vector<std::string> variants{};
  std::vector<std::string> paths{};
  std::vector<std::string> parameters{};
  std::vector<std::string> tunables{};
  bool reads_files = false;
};

/// The registry's workloads, and then `transfer` and `alloc`.
std::vector<ExperimentInfo> list_experiments(const Registry& registry);

/// The paths on which a variant can run.
std::vector<std::string> paths_of(const VariantEntry& variant);

/// The most cases that one workload may have in a plan.
inline constexpr std::size_t most_cases = 250'000;

/// The same on every machine. An unknown name, a bad value or file, and a selection that matches
/// nothing or too much are each a UsageError.
Plan make_plan(const Registry& registry, const Request& request);

/// Drops the other cases, and the jobs that are left with none.
void keep_cases(Plan& plan, const std::function<bool(const Case&)>& keep);

/// Keeps the cases whose names match a regular expression, or with a leading `-`, the others. An
/// empty filter keeps all, and one that keeps none is a UsageError.
void filter_cases(Plan& plan, const std::string& filter);

std::int64_t count_cases(const Plan& plan);

/// Tells plans apart by their cases, their seeds, and whatever else shapes their results.
std::string plan_digest(const Plan& plan, std::initializer_list<std::string_view> circumstances);

/// One of `count` balanced shares. Jobs stay whole, so rivals stay together.
Plan take_shard(const Plan& plan, core::Shard shard);

/// Takes out the cases that do not fit the free memory, and returns them with the reason. If their
/// size was asked for by name, that is a MachineError.
std::vector<core::Skip> fit_to_machine(Plan& plan, const Inventory& inventory);

}  // namespace warpgauge::bench
