#pragma once

#include <string>
#include <vector>

#include "gpu/host_side.hpp"
#include "warpgauge/core/results.hpp"

namespace warpgauge::bench {

/// The kernels and copies of a typical one of several calls. There are none if CUPTI cannot be had:
/// see ActivityRecorder.
std::vector<core::KernelRecord> trace_kernels(const RepeatableCall& call, int calls,
                                              bool profiler_is_idle);

/// One record for each name, with the sum of their times and the shape of the longest launch.
std::vector<core::KernelRecord> grouped_by_name(const std::vector<core::KernelRecord>& launches);

/// Sets a kernel's occupancy, what bounds that, and its waves.
void set_occupancy(core::KernelRecord& kernel, const cudaDeviceProp& gpu);

/// A signature without its return type, its parameters and unnamed namespaces.
std::string kernel_name(std::string signature);

}  // namespace warpgauge::bench
