#include "gpu/host_cache.hpp"

#include <algorithm>
#include <cstdint>
#include <thread>
#include <vector>

#include "warpgauge/core/parallel.hpp"
#include "warpgauge/core/view.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace warpgauge::bench {
namespace {

constexpr std::int64_t line_bytes = 64;

#ifdef __x86_64__

bool has_unordered_flush() {
  unsigned features = 0;
  unsigned unused = 0;
  return __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) != 0 &&
         (features & bit_CLFLUSHOPT) != 0;
}

[[gnu::target("clflushopt")]] void evict_lines(const std::byte* first, std::int64_t count) {
  // The older instruction waits for each line, and takes twenty times as long.
  static const bool is_quick = has_unordered_flush();
  for (std::int64_t line = 0; line < count; ++line) {
    auto* address = const_cast<std::byte*>(first + line * line_bytes);
    is_quick ? _mm_clflushopt(address) : _mm_clflush(address);
  }
  _mm_mfence();
}

#else

void evict_lines(const std::byte* first, std::int64_t count) {
  for (std::int64_t line = 0; line < count; ++line) {
    asm volatile("dc civac, %0" : : "r"(first + line * line_bytes) : "memory");
  }
  asm volatile("dsb ish" : : : "memory");
}

#endif

}  // namespace

void evict_from_host_caches(std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  constexpr std::int64_t lines_worth_a_thread = 1 << 15;
  const std::int64_t lines = std::ssize(bytes) / line_bytes;
  const std::int64_t share = std::max(lines_worth_a_thread, ceil_div(lines, usable_cores()));
  // OpenMP's threads would spin on afterwards, and take cores from code that has threads of its
  // own.
  std::vector<std::jthread> helpers;
  for (std::int64_t first = share; first < lines; first += share) {
    helpers.emplace_back([=] {
      unpin_thread();
      evict_lines(bytes.data() + first * line_bytes, std::min(share, lines - first));
    });
  }
  evict_lines(bytes.data(), std::min(share, lines));
  // Bytes that start in the middle of a line can reach into two more.
  evict_lines(&bytes[(bytes.size() - 1) / line_bytes * line_bytes], 1);
  evict_lines(&bytes.back(), 1);
}

}  // namespace warpgauge::bench
