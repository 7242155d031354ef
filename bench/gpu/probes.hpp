#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "warpgauge/kernels/cuda.hpp"

// The harness's own kernels. Each is queued on `stream`.

namespace warpgauge::bench {

/// Spins for `seconds`, and if `hertz` is set, writes there the SM clock that it saw.
void queue_spin(double seconds, double* hertz, cudaStream_t stream);

/// Reads the bytes, which must be zero. Writing them would leave dirty lines in L2, for the timed
/// kernel to evict.
void queue_read(const std::byte* zeros, std::int64_t bytes, const GpuTraits& gpu,
                cudaStream_t stream);

/// Device memory that should hold one byte throughout.
struct Band {
  const std::byte* data;
  std::int64_t bytes;
  std::byte pattern;
};

/// Sets `*changed` to 1 if any of the bands holds anything else.
void queue_band_check(std::span<const Band> bands, int* changed, cudaStream_t stream);

/// Keeps some warps of every SM busy for `seconds`, with traffic to `words` words of `memory`. Few
/// words make a queue at one part of the L2 cache, and many load all of it.
void queue_competitor(double seconds, unsigned* memory, unsigned words, const GpuTraits& gpu,
                      cudaStream_t stream);

void queue_empty_kernel(cudaStream_t stream);

/// Returns how many float32 operations it queued.
double queue_arithmetic(const GpuTraits& gpu, cudaStream_t stream);

/// A fixed `__device__` array, which needs no allocation.
inline constexpr std::int64_t fixed_array_floats = 1 << 21;
float* fixed_array();
void queue_read_fixed_array(float* to, std::int64_t count, cudaStream_t stream);

}  // namespace warpgauge::bench
