#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plan/problem_source.hpp"
#include "warpgauge/bench/plan.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {

/// One input that a preset or `verify` proposes, before the selection has its say.
struct Proposal {
  ParamTexts given{};
  /// Where it runs unless the user names paths. Empty: everywhere.
  std::vector<std::string> paths{};
  /// Past this many bytes, and unless paths are named, it runs only on `device`. Zero: no limit.
  std::int64_t most_host_bytes = 0;
  /// The variants that are there for comparison stay on `device`.
  bool rivals_stay_on_device = false;
  /// A size that the workload refuses is passed over, and is no error.
  bool optional = false;
  std::uint64_t seed_step = 0;
  int offset = 0;
  /// If set, the items are cut into about this many chunks, of an awkward length.
  int awkward_chunks = 0;
  SamplingLimits limits{};
  /// With a stress, it runs on no other `paths`, even if the user names them.
  Stress stress = Stress::none;
};

/// Whether a list from a Selection takes in `name`.
bool picks(const std::vector<std::string>& list, std::string_view name);

/// From `from` to `to`, at most a factor of 8 apart.
std::vector<std::int64_t> sweep_sizes(std::int64_t from, std::int64_t to);

SamplingLimits sampling_limits(Scope scope);

std::vector<Proposal> preset_proposals(const WorkloadEntry& workload, Scope scope);

/// `fixed` holds what the user gave. With every size in it, there is nothing to sweep.
std::vector<Proposal> verify_proposals(const WorkloadEntry& workload, const Request& request,
                                       const ParamTexts& fixed);

/// The inputs of the stresses that the selection names, or else of all.
std::vector<Proposal> stress_proposals(const WorkloadEntry& workload, const Request& request,
                                       const ParamTexts& fixed);

inline bool can_run_on(const VariantEntry& variant, const core::PathKind& path) {
  return path.on_gpu ? bool{variant.on_device} : bool{variant.on_host};
}

bool gives(const ParamTexts& given, const std::string& name);

Plan plan_workload(const WorkloadEntry& workload, const Request& request, ProblemSource& problems);

}  // namespace warpgauge::bench
