#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace warpgauge::test {

/// The sum of finite floats as a fraction over 2^172, worked out bit by bit as on paper, and then
/// rounded to the nearest double with ties to even. It shares nothing with the kernels' arithmetic.
inline double rounded_rational_sum(const std::vector<float>& values) {
  constexpr int denominator_bits = 172;  // frexp gives the least float as 2^23 / 2^172
  constexpr int columns = 340;
  std::array<std::int64_t, columns> column_sums{};
  for (const float value : values) {
    int exponent = 0;
    const auto numerator = static_cast<std::int64_t>(std::ldexp(std::frexp(value, &exponent), 24));
    column_sums[exponent - 24 + denominator_bits] += numerator;
  }

  // Carrying leaves the numerator's bits. A carry out of the last column means that it is negative.
  std::array<bool, columns> bits{};
  const auto carry_through = [&](int sign) {
    std::int64_t carry = 0;
    for (int i = 0; i < columns; ++i) {
      carry += sign * column_sums[i];
      bits[i] = (carry & 1) != 0;
      carry >>= 1;
    }
    return carry;
  };
  const bool negative = carry_through(1) < 0;
  if (negative) carry_through(-1);

  int top = columns - 1;
  while (top > 52 && !bits[top]) --top;
  const int lowest_kept = top - 52;
  std::int64_t kept = 0;
  for (int i = top; i >= lowest_kept; --i) kept = 2 * kept + (bits[i] ? 1 : 0);
  const bool half = lowest_kept > 0 && bits[lowest_kept - 1];
  bool past_half = false;
  for (int i = 0; i < lowest_kept - 1; ++i) past_half = past_half || bits[i];
  if (half && (past_half || kept % 2 == 1)) ++kept;
  return std::ldexp(static_cast<double>(negative ? -kept : kept), lowest_kept - denominator_bits);
}

}  // namespace warpgauge::test
