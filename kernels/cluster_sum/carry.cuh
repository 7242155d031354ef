#pragma once

#include <cstdint>

#include "warpgauge/core/view.hpp"

namespace warpgauge::cluster_sum {

/// An int64 sum is kept as two 32-bit words. After `value` is added to a low word that held
/// `low_before`, this must be added to the high word. It is -1, 0 or 1, and nearly always 0.
WARPGAUGE_HOST_DEVICE inline std::int32_t high_word_change(std::uint32_t low_before,
                                                           std::int32_t value) {
  return static_cast<std::int32_t>((std::int64_t{low_before} + value) >> 32);
}

/// The low word starts in the middle of its range, so that a sum near zero seldom carries.
inline constexpr std::uint32_t low_word_start = 1U << 31;

WARPGAUGE_HOST_DEVICE inline std::int64_t join_words(std::uint32_t low, std::int32_t high) {
  return std::int64_t{high} * (std::int64_t{1} << 32) + (std::int64_t{low} - low_word_start);
}

/// What carries out of a signed 32-bit digit that held `before`, when `addend` is added to it and
/// it wraps around. Because digits are signed, a sum that wanders around zero seldom carries.
WARPGAUGE_HOST_DEVICE inline std::int64_t carry_out(std::int32_t before, std::int64_t addend) {
  return (before + addend + (std::int64_t{1} << 31)) >> 32;
}

}  // namespace warpgauge::cluster_sum
