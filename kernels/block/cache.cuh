#pragma once

#include <cstdint>

namespace warpgauge::block {

/// What a streaming load brings into the L2 cache is the first to be evicted.
enum class Loads { plain, streaming };

/// Starts to bring `count` elements into the L2 cache, and does not wait. One thread calls it for
/// the whole range. Before Hopper it does nothing.
template <Loads Kind = Loads::plain, class T>
__device__ void prefetch([[maybe_unused]] const T* elements, [[maybe_unused]] int count) {
#if __CUDA_ARCH__ >= 900
  // The instruction takes whole 16-byte units, so the range is rounded inwards.
  const std::uintptr_t first = (reinterpret_cast<std::uintptr_t>(elements) + 15) / 16 * 16;
  const std::uintptr_t end = reinterpret_cast<std::uintptr_t>(elements + count) / 16 * 16;
  if (first >= end) return;
  const auto bytes = static_cast<unsigned>(end - first);
  if constexpr (Kind == Loads::plain) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first), "r"(bytes));
  } else {
    std::uint64_t policy = 0;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    asm volatile("cp.async.bulk.prefetch.L2.global.L2::cache_hint [%0], %1, %2;" ::"l"(first),
                 "r"(bytes), "l"(policy));
  }
#endif
}

/// This leaves the L2 cache to the inputs that other warps have yet to load.
__device__ inline void store_streaming(float& place, float value) {
  asm volatile("st.global.cs.f32 [%0], %1;" : : "l"(&place), "f"(value) : "memory");
}

}  // namespace warpgauge::block
