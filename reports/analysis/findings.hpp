#pragma once

#include "analysis/runs.hpp"

// What a workload's results say, in plain sentences.
namespace warpgauge::reports {

/// One sentence on the main contest: who wins, by how much over its nearest rival, and what failed.
std::string summary_of(const WorkloadResults& workload);

/// What the flags of that contest's winner and nearest rival mean.
std::vector<std::string> summary_notes(const WorkloadResults& workload);

/// The rest: the winner's rates, the other settings, the cost of host pointers and break-even.
std::vector<std::string> findings_of(const WorkloadResults& workload);

}  // namespace warpgauge::reports
