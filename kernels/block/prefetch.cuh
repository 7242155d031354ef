#pragma once

#include <cstdint>

namespace warpgauge::block {

/// Starts to bring `count` elements into the L2 cache, and does not wait. One thread calls it for
/// the whole range. Before Hopper it does nothing.
template <class T>
__device__ void prefetch([[maybe_unused]] const T* elements, [[maybe_unused]] int count) {
#if __CUDA_ARCH__ >= 900
  // The instruction takes whole 16-byte units, so the range is rounded inwards.
  const std::uintptr_t first = (reinterpret_cast<std::uintptr_t>(elements) + 15) / 16 * 16;
  const std::uintptr_t end = reinterpret_cast<std::uintptr_t>(elements + count) / 16 * 16;
  if (first >= end) return;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first),
               "r"(static_cast<unsigned>(end - first)));
#endif
}

}  // namespace warpgauge::block
