#include "warpgauge/reference/element.hpp"

#include <atomic>

#include <fmt/format.h>

#include "warpgauge/core/parallel.hpp"

namespace warpgauge {

bool same_bytes(const void* a, const void* b, std::int64_t bytes) {
  std::atomic<bool> same = true;
  parallel_ranges(
      bytes,
      [&](std::int64_t first, std::int64_t last) {
        if (std::memcmp(static_cast<const char*>(a) + first, static_cast<const char*>(b) + first,
                        static_cast<std::size_t>(last - first)) != 0) {
          same = false;
        }
      },
      1 << 20);
  return same;
}

std::string number_text(float value) { return fmt::format("{}", value); }
std::string number_text(double value) { return fmt::format("{}", value); }

std::string bytes_text(std::span<const std::byte> bytes) {
  std::string text = "bytes";
  for (const std::byte byte : bytes) text += fmt::format(" {:02x}", static_cast<unsigned>(byte));
  return text;
}

std::string detail::ElementInfo::name() const {
  switch (kind) {
    case Kind::boolean:
      return "bool";
    case Kind::signed_integer:
      return fmt::format("i{}", 8 * bytes);
    case Kind::unsigned_integer:
      return fmt::format("u{}", 8 * bytes);
    case Kind::floating:
      return bytes == 1 ? "e4m3" : fmt::format("f{}", 8 * bytes);
    case Kind::bfloat:
      return bytes == 1 ? "e5m2" : "bf16";
    case Kind::other:
      break;
  }
  return fmt::format("b{}", bytes);
}

}  // namespace warpgauge
