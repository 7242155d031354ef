#pragma once

#include <memory>

#include "trial/subject.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

/// A job under the `thin` or the `huge` stress. At these sizes every pass over the data costs
/// seconds, so a case is one checked call on `device`.
std::unique_ptr<OpenJob> open_large_job(const WorkloadEntry& workload, const Job& job,
                                        Session& session);

}  // namespace warpgauge::bench
