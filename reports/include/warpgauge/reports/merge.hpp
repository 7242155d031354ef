#pragma once

#include <span>
#include <string>
#include <vector>

#include "warpgauge/core/results.hpp"

namespace warpgauge::reports {

/// One results file to merge.
struct MergeInput {
  std::string name;  // for messages: the file's path
  core::Results results;
};

/// The joined results, and what a user should know about them.
struct Merged {
  core::Results results;
  std::vector<std::string> warnings;  // such as which shards are missing; also in results.notes
};

/// Joins the shards of one run, or whole runs. Each row keeps its own machine and ceilings.
/// A missing shard makes the result partial. A repeated shard or run, shards of different runs, and
/// a mixture of shards and whole runs are UsageErrors that name the inputs.
Merged merge_results(std::span<const MergeInput> inputs);

}  // namespace warpgauge::reports
