#pragma once

#include <cstdint>

#include "gpu/gpu_timer.hpp"
#include "warpgauge/core/path.hpp"
#include "warpgauge/core/results.hpp"

namespace warpgauge::bench {

/// What the ceilings' buffers hold, as zeros can move faster than real data.
inline constexpr unsigned char not_zero = 0x5a;

/// `wanted` bytes, unless that would take more than an eighth of the GPU's free memory.
std::int64_t affordable(std::int64_t wanted);

/// Bytes a second, read + write, of a copy of 1 GiB (less, where that does not fit twice).
double measure_device_copy(GpuTimer& timer);
/// Sets `cpu_copy` and `cpu_read`.
void measure_host_memory(core::Ceilings& ceilings);
double measure_flops(GpuTimer& timer, const GpuTraits& gpu);
double measure_empty_kernel(GpuTimer& timer);

/// Sets the least time that the row's bytes and flops can take on the path, and what sets it.
void set_limit(core::Row& row, const core::PathKind& path);

}  // namespace warpgauge::bench
