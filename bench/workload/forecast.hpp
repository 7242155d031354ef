#pragma once

#include "trial/paths/path.hpp"
#include "warpgauge/bench/registry.hpp"
#include "workload/workload_answer.hpp"

// What a large problem would cost. If that is too much, each function throws the reason to skip it.

namespace warpgauge::bench {

void require_host_memory(const WorkloadProblem& problem, const Inventory& inventory);

/// Times the reference on ever larger relatives of the problem, and so foresees its own time.
void require_quick_reference(const WorkloadEntry& workload, const WorkloadReference& source,
                             double most_seconds);

/// Times the variant on a smaller relative. A lopsided shape can leave a right kernel with one busy
/// block, and its time-out would then be taken for a hang.
void require_quick_call(const WorkloadEntry& workload, const WorkloadProblem& large,
                        Session& session, const Case& chosen, double most_seconds);

}  // namespace warpgauge::bench
