#pragma once

#include <memory>

#include "problem/contents.hpp"
#include "trial/subject.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

/// Read from the problem's file or folder if it has one, and otherwise generated from the seed.
Contents first_inputs(const WorkloadProblem& problem, std::uint64_t seed);

/// Makes the job's datasets. A stress that does not apply to the workload is Unsupported.
std::unique_ptr<OpenJob> open_workload_job(const WorkloadEntry& workload, const Job& job,
                                           std::shared_ptr<const WorkloadProblem> problem,
                                           Session& session);

}  // namespace warpgauge::bench
