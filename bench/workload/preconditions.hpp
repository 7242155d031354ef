#pragma once

#include <vector>

#include "warpgauge/bench/job.hpp"
#include "warpgauge/bench/registry.hpp"

// What sizes and variants declare that they need, and the cases that keep to it.

namespace warpgauge::bench {

/// Throws a UsageError for a declaration that makes no sense.
void require_sound_preconditions(const WorkloadEntry& workload, const VariantEntry& variant);

/// The workload with these variants alone, and with their needs among its sizes' rules.
WorkloadEntry restricted_to(const WorkloadEntry& workload, std::vector<VariantEntry> variants);
/// The same for each set of its variants that have the same needs.
std::vector<WorkloadEntry> split_by_preconditions(const WorkloadEntry& workload);

/// What all of its variants need of a buffer's address.
std::int64_t alignment_for(const WorkloadEntry& workload);
/// Chunks of a multiple of this many items keep to the sizes' rules, and so does the last one.
std::int64_t chunk_unit_for(const WorkloadEntry& workload, const Problem& problem);

/// Throws Unsupported unless the variant takes that problem under that stress.
void require_accepts(const VariantEntry& variant, const Problem& problem, Stress stress);

}  // namespace warpgauge::bench
