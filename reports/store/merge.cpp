#include "warpgauge/reports/merge.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "text.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/reports/json.hpp"

namespace warpgauge::reports {
namespace {

/// Why these cannot be merged, or nothing if they can.
std::string conflict(const MergeInput& first, const MergeInput& second) {
  const core::Results& a = first.results;
  const core::Results& b = second.results;
  const std::string both = first.name + " and " + second.name;
  if (a.shard.has_value() != b.shard.has_value()) {
    return fmt::format(
        "{} is a shard and {} is not; give all the shards of a run to one merge, with nothing else",
        a.shard ? first.name : second.name, a.shard ? second.name : first.name);
  }
  if (!a.shard) {
    const bool same = a.date == b.date && results_text(a) == results_text(b);
    return same ? both + " hold the same run" : "";
  }
  const std::string unlike = both + " are shards of different runs: ";
  if (a.shard->count != b.shard->count) {
    return fmt::format("{}one was split into {} and the other into {}", unlike, a.shard->count,
                       b.shard->count);
  }
  if (a.plan != b.plan) return unlike + "they planned different cases, inputs or repetitions";
  if (a.seed != b.seed) return fmt::format("{}their seeds are {} and {}", unlike, a.seed, b.seed);
  if (a.shard->index != b.shard->index) return {};
  return fmt::format("shard {} of {} is repeated: in {} and in {}", a.shard->index, a.shard->count,
                     first.name, second.name);
}

/// A sentence that names the missing shards, or nothing if all are there.
std::string missing_shards(const std::vector<const MergeInput*>& shards) {
  const int count = shards.front()->results.shard->count;
  std::vector<std::string> gaps;
  int previous = 0;
  const auto add_gap_until = [&](int last) {
    if (last - previous > 2) {
      gaps.push_back(fmt::format("{} to {}", previous + 1, last));
    } else {
      while (previous < last) gaps.push_back(std::to_string(++previous));
    }
  };
  for (const MergeInput* shard : shards) {
    add_gap_until(shard->results.shard->index - 1);
    previous = shard->results.shard->index;
  }
  add_gap_until(count);
  if (gaps.empty()) return {};
  const bool one = std::cmp_equal(shards.size() + 1, count);
  return fmt::format("{} {} of {} {} missing.", one ? "Shard" : "Shards",
                     list_in_words(gaps, gaps.size()), count, one ? "is" : "are");
}

/// The command for the whole run.
std::string without_shard_flag(std::string command) {
  const std::string_view flag = " --shard";
  const std::size_t start = command.find(flag);
  if (start == std::string::npos) return command;
  return command.erase(start, command.find(' ', start + flag.size() + 1) - start);
}

template <class Record>
void append(std::vector<Record>& all, const std::vector<Record>& part, int first_machine) {
  for (const Record& record : part) all.emplace_back(record).machine += first_machine;
}

void append(core::Results& all, const core::Results& part) {
  const auto first_machine = static_cast<int>(all.machines.size());
  all.machines.insert(all.machines.end(), part.machines.begin(), part.machines.end());
  if (part.machines.empty()) all.machines.emplace_back();
  append(all.rows, part.rows, first_machine);
  append(all.failures, part.failures, first_machine);
  append(all.skipped, part.skipped, first_machine);
  for (const std::string& note : part.notes) add_once(all.notes, note);
  all.partial = all.partial || part.partial;
  all.date = std::min(all.date, part.date);
  if (all.preset != part.preset) all.preset.clear();
  if (all.plan != part.plan) all.plan.clear();
  if (all.build != part.build) all.build.clear();
}

}  // namespace

Merged merge_results(std::span<const MergeInput> inputs) {
  if (inputs.empty()) throw UsageError("there are no results to merge");
  std::vector<const MergeInput*> ordered;
  for (const MergeInput& input : inputs) {
    for (const MergeInput* earlier : ordered) {
      const std::string reason = conflict(*earlier, input);
      if (!reason.empty()) throw UsageError(printable(reason));
    }
    ordered.push_back(&input);
  }
  const bool sharded = inputs.front().results.shard.has_value();
  const auto shard_index = [](const MergeInput* input) { return input->results.shard->index; };
  if (sharded) std::ranges::sort(ordered, {}, shard_index);

  Merged merged;
  core::Results& all = merged.results;
  const core::Results& first = ordered.front()->results;
  all.date = first.date;
  all.preset = first.preset;
  all.seed = first.seed;
  all.plan = first.plan;
  all.build = first.build;
  if (const std::string missing = sharded ? missing_shards(ordered) : ""; !missing.empty()) {
    all.partial = true;
    merged.warnings.push_back(missing);
  }
  std::vector<std::string> commands;
  std::vector<std::string> seeds;
  std::vector<std::string> commits;
  std::vector<std::string> builds;
  for (const MergeInput* input : ordered) {
    append(all, input->results);
    add_once(commands, input->results.command_line);
    add_once(builds, input->results.build);
    add_once(seeds, std::to_string(input->results.seed));
    if (input->results.partial) merged.warnings.push_back(printable(input->name) + " is partial.");
  }
  all.command_line = sharded ? without_shard_flag(first.command_line) : join(commands, "; ");

  for (const core::Machine& machine : all.machines) add_once(commits, printable(machine.commit));
  if (commits.size() > 1) {
    merged.warnings.push_back("The commits differ: " + list_in_words(commits) + ".");
  } else if (sharded && builds.size() > 1) {
    merged.warnings.emplace_back("The shards are from different builds, whose kernels may differ.");
  }
  if (seeds.size() > 1) {
    merged.warnings.push_back("The seeds differ: " + list_in_words(seeds) + ".");
  }
  for (const std::string& warning : merged.warnings) add_once(all.notes, warning);
  return merged;
}

}  // namespace warpgauge::reports
