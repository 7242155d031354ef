#pragma once

#include <cstdint>
#include <cstring>

#include "cluster_sum/carry.cuh"
#include "warpgauge/core/view.hpp"

// Every finite float32 is a whole multiple of 2^-149, so a sum of them is an integer in that unit.
// Integer addition gives the same result in any order, which is all that reproducibility needs.

namespace warpgauge::cluster_sum {

/// The infinities in a sum, as bits. A NaN counts as both, since it gives the same result.
enum Infinities : std::uint32_t {
  no_infinity,
  positive_infinity,
  negative_infinity,
  both_infinities
};

WARPGAUGE_HOST_DEVICE inline bool is_finite(std::uint32_t float_bits) {
  return (float_bits & 0x7fffffff) < 0x7f800000;
}

WARPGAUGE_HOST_DEVICE inline Infinities infinities_in(std::uint32_t float_bits) {
  if (is_finite(float_bits)) return no_infinity;
  if (float_bits == 0x7f800000) return positive_infinity;
  if (float_bits == 0xff800000) return negative_infinity;
  return both_infinities;
}

/// A float32 as `multiple` x 2^(32 x `digit`) units. One that is not finite comes out as a large
/// number, which does no harm, since the digits of a sum with infinities are never used.
struct Term {
  std::int64_t multiple;
  int digit;

  WARPGAUGE_HOST_DEVICE static Term of(std::uint32_t float_bits) {
    const auto magnitude = static_cast<std::int32_t>(float_bits & 0x7fffffff);
    // A subnormal has the same scale as the smallest normal numbers. In any other number, taking
    // the shift from the exponent leaves a 1 there, which is the significand's hidden bit.
    const int exponent = magnitude >> 23;
    const int shift = exponent > 1 ? exponent - 1 : 0;
    const std::int32_t significand = magnitude - (shift << 23);
    const std::int64_t signed_significand = float_bits >> 31 != 0 ? -significand : significand;
    return {signed_significand << (shift & 31), shift >> 5};
  }
};

/// The count and the exact sum of fewer than 2^32 float32 values. Zeroed memory is an empty sum.
struct alignas(16) ExactSum {
  /// A term is below 2^278 units, and so the sum is below 2^310.
  static constexpr int digit_count = 10;

  std::int32_t digits[digit_count];  // in base 2^32, the least significant first
  std::uint32_t count;
  std::uint32_t infinities;

  WARPGAUGE_HOST_DEVICE void add(std::uint32_t float_bits) {
    const Term term = Term::of(float_bits);
    std::int64_t carry = term.multiple;
    for (int i = term.digit; carry != 0; ++i) carry = add_to_digit(i, carry);
    count += 1;
    infinities |= infinities_in(float_bits);
  }

  WARPGAUGE_HOST_DEVICE void add(const ExactSum& other) {
    std::int64_t carry = 0;
    for (int i = 0; i < digit_count; ++i) carry = add_to_digit(i, carry + other.digits[i]);
    count += other.count;
    infinities |= other.infinities;
  }

  /// The nearest float64, with ties to even. A sum of zero is +0.
  WARPGAUGE_HOST_DEVICE double rounded() const {
    if (infinities == positive_infinity) return from_bits(0x7ff0ULL << 48);
    if (infinities == negative_infinity) return from_bits(0xfff0ULL << 48);
    if (infinities == both_infinities) return from_bits(0x7ff8ULL << 48);

    // The three leading digits hold more than 60 bits. What follows them can only break a tie, so
    // its sign is enough, and that is the sign of its own leading digit.
    int top = 0;
    std::int32_t leading[3] = {};
    std::int32_t tail = 0;
    std::int32_t latest_tail = 0;
    for (int i = 0; i < digit_count; ++i) {
      if (digit(i - 3) != 0) latest_tail = digit(i - 3);
      if (digits[i] == 0) continue;
      top = i;
      for (int j = 0; j < 3; ++j) leading[j] = digit(i - j);
      tail = latest_tail;
    }

    // Cut them into two halves that a float64 holds exactly, with the tail as half of a last place.
    // Adding the halves is then the only step that rounds.
    const std::int64_t upper = (std::int64_t{leading[0]} << 16) + (leading[1] >> 16);
    const std::int64_t lower = (std::int64_t{leading[1] & 0xffff} << 32) + leading[2];
    const int tail_sign = static_cast<int>(tail > 0) - static_cast<int>(tail < 0);
    const double halves =
        static_cast<double>(upper) * 0x1p49 + static_cast<double>(2 * lower + tail_sign);
    return halves * power_of_two(32 * (top - 2) - 149 - 1);
  }

 private:
  WARPGAUGE_HOST_DEVICE std::int32_t digit(int i) const { return i < 0 ? 0 : digits[i]; }

  /// Returns the carry.
  WARPGAUGE_HOST_DEVICE std::int64_t add_to_digit(int i, std::int64_t addend) {
    const std::int32_t before = digits[i];
    digits[i] = static_cast<std::int32_t>(before + addend);
    return carry_out(before, addend);
  }

  WARPGAUGE_HOST_DEVICE static double from_bits(std::uint64_t bits) {
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }

  WARPGAUGE_HOST_DEVICE static double power_of_two(int exponent) {
    return from_bits(static_cast<std::uint64_t>(exponent + 1023) << 52);
  }
};

}  // namespace warpgauge::cluster_sum
