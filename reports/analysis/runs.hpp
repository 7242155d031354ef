#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/case.hpp"
#include "warpgauge/core/path.hpp"
#include "warpgauge/reports/render.hpp"

// Results, sorted into who competes with whom. Everything here points into the Results.
// A Run holds Workloads, which hold Sweeps (one setting, all sizes), which hold Problems (one
// size), which hold Contests (one path), which hold Cases (one variant).
namespace warpgauge::reports {

/// Rivals: the variants that ran on one path, under the same conditions.
struct Contest {
  std::string path;
  std::string label;  // the path with its conditions: "device", "device cache=warm"
  std::vector<PooledCase> cases;
  std::vector<const PooledCase*> ranking{};  // each timed variant's best setting, fastest first

  const core::PathKind& kind() const { return core::path_named(path); }
  /// Null if none has a time. With a name, the best setting of that variant.
  const PooledCase* fastest() const { return ranking.empty() ? nullptr : ranking.front(); }
  const PooledCase* fastest(std::string_view variant) const;
  /// The fastest variant, and those that tie with it.
  std::vector<std::string> leaders() const;
};

/// One input on one machine.
struct InputResults {
  std::int64_t items = 0;
  std::string label;  // every parameter: "n=2^26 keep=0.5"
  std::string size;   // only those that the sweep varies: "n=2^26"
  std::vector<Contest> contests;

  const Contest* contest(std::string_view label) const;
  /// The fastest case on this path under any conditions, or null.
  const PooledCase* fastest_on(const core::PathKind& path) const;
  /// The fastest case whose data travels to the GPU and back, or null.
  const PooledCase* fastest_over_link() const;
};

/// The problems that differ only in size, smallest first.
struct SizeSweep {
  core::Params params;
  std::string label;  // "keep=0.5"; empty if the size is the only parameter
  std::vector<InputResults> problems;

  /// The labels of the contests that have a time at any size.
  std::vector<std::string> contest_labels() const;
  /// The contest that speaks for the sweep, at the largest size with a time: on `device` if that
  /// ran, else on another GPU path, else on `cpu`. Both are null if nothing has a time.
  std::pair<const InputResults*, const Contest*> main_contest() const;
  /// The largest of the problems that have a time on the most paths.
  const InputResults& problem_with_most_paths() const;
};

struct WorkloadResults {
  std::string name;
  core::Kind kind = core::Kind::workload;
  std::vector<SizeSweep> sweeps;  // never empty

  /// The first of the sweeps with the most timed cases.
  const SizeSweep& main_sweep() const;
};

/// What one kind of machine measured. Shards from machines with the same hardware and build make
/// one Run, but rivals always come from one machine. A case that is measured again starts a new
/// Run.
struct Run {
  const core::Results* results = nullptr;
  std::string label;  // the GPU's name, and whatever else tells this run from the others
  std::vector<int> machines;
  std::vector<WorkloadResults> workloads;
  std::map<std::string_view, const WorkloadResults*> by_name;

  Run() = default;
  Run(Run&&) = default;  // a copy's cases would point at the original's baselines
  Run& operator=(Run&&) = default;

  const core::Machine& machine(int index) const { return machine_of(*results, index); }
};

std::vector<Run> analyse(std::span<const core::Results> results, const ReportOptions& options);

/// The runs that have a workload of this name, each with that workload.
std::vector<std::pair<const Run&, const WorkloadResults&>> runs_with(std::span<const Run> runs,
                                                                     std::string_view name);

/// `largest` keeps, for each path of each sweep, only the largest size that it ran.
enum class Sizes { all, largest };

/// A case, with the problem and the contest that hold it.
struct PlacedCase {
  const InputResults& problem;
  const Contest& contest;
  const PooledCase& entry;
};

std::vector<PlacedCase> cases_of(const WorkloadResults& workload, Sizes sizes = Sizes::all);

/// Splits items by a key, keeping the order in which each key first appears.
template <class Item>
std::vector<std::vector<Item>> group_by(std::vector<Item> items, const auto& key) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<Item>> groups;
  for (Item& item : items) {
    const auto [place, is_new] = places.try_emplace(key(item), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(std::move(item));
  }
  return groups;
}

/// The same items, with those that share a key next to each other.
template <class Item>
std::vector<Item> gathered(std::vector<Item> items, const auto& key) {
  std::vector<Item> result;
  for (auto& group : group_by(std::move(items), key)) {
    result.insert(result.end(), group.begin(), group.end());
  }
  return result;
}

}  // namespace warpgauge::reports
