#pragma once

#include "gpu/session.hpp"
#include "warpgauge/bench/registry.hpp"
#include "workload/workload_answer.hpp"

namespace warpgauge::bench {

/// The reference for a job: the workload's GPU reference if there is a GPU and the problem is not
/// small, and otherwise its CPU reference. Before the GPU's is used, it is held to the CPU's at a
/// small size, and `verify` holds it at each small size. If they disagree, that is a UsageError.
WorkloadReference choose_reference(const WorkloadEntry& workload, const Job& job,
                                   const WorkloadProblem& problem, const Session& session);

}  // namespace warpgauge::bench
