#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace warpgauge::cpu {

/// Copies to memory past the caches, for bytes that this core will not read soon. An ordinary store
/// first reads the cache line that it fills, which doubles the traffic.
///
/// Other cores and devices are sure to see the bytes only once the writer has been destroyed.
/// Processors other than x86-64 get an ordinary copy.
class StreamingWriter {
 public:
  StreamingWriter() = default;
  StreamingWriter(const StreamingWriter&) = delete;
  StreamingWriter& operator=(const StreamingWriter&) = delete;

#ifdef __x86_64__
  ~StreamingWriter() { _mm_sfence(); }

  void copy(void* to, const void* from, std::size_t bytes) const {
    constexpr std::size_t unit = sizeof(__m128i);
    auto* const target = static_cast<std::byte*>(to);
    const auto* const source = static_cast<const std::byte*>(from);
    // A streaming store needs an aligned address, so the few bytes at either end go the usual way.
    std::size_t done = std::min(bytes, (0 - reinterpret_cast<std::uintptr_t>(to)) % unit);
    std::copy_n(source, done, target);
    for (; done + unit <= bytes; done += unit) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(target + done),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + done)));
    }
    std::copy(source + done, source + bytes, target + done);
  }
#else
  void copy(void* to, const void* from, std::size_t bytes) const { std::memcpy(to, from, bytes); }
#endif
};

}  // namespace warpgauge::cpu
