#pragma once

// Small operations in the form that is fastest on each side, so that the arithmetic for one item is
// written once for the GPU and the CPU. The GPU's forms come first, with what each one promises.

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "warpgauge/core/view.hpp"

namespace warpgauge {

#ifdef __CUDA_ARCH__

#define WARPGAUGE_PRAGMA(text) _Pragma(#text)
#define WARPGAUGE_UNROLL(times) WARPGAUGE_PRAGMA(unroll(times))
#define WARPGAUGE_UNROLL_FULLY WARPGAUGE_PRAGMA(unroll)

WARPGAUGE_HOST_DEVICE inline float smaller(float p, float q) { return fminf(p, q); }
WARPGAUGE_HOST_DEVICE inline float larger(float p, float q) { return fmaxf(p, q); }
WARPGAUGE_HOST_DEVICE inline float positive_part(float value) { return fmaxf(value, 0); }

/// Clamps to [0, 1], and turns a NaN into 0.
WARPGAUGE_HOST_DEVICE inline float saturate(float value) { return __saturatef(value); }

/// A product that is never fused with an addition, so that a * b - a * b is exactly 0.
WARPGAUGE_HOST_DEVICE inline float product(float p, float q) { return __fmul_rn(p, q); }
WARPGAUGE_HOST_DEVICE inline double product(double p, double q) { return __dmul_rn(p, q); }

/// p / q to within 2 ulps. An exact division is several times as long, and has a branch.
WARPGAUGE_HOST_DEVICE inline float quotient(float p, float q) { return __fdividef(p, q); }

/// 1 / value to within 1 ulp.
WARPGAUGE_HOST_DEVICE inline float reciprocal(float value) {
  float result = 0;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

/// 1 / sqrt(value). A subnormal value has lost its precision, so it counts as zero.
WARPGAUGE_HOST_DEVICE inline float inverse_root(float value) {
  float result = 0;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

/// sqrt(value) to within 2 ulps. An exact root is several times as long, and has a branch.
WARPGAUGE_HOST_DEVICE inline float root(float value) {
  float result = 0;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

WARPGAUGE_HOST_DEVICE inline std::uint32_t bits_of(float value) { return __float_as_uint(value); }
WARPGAUGE_HOST_DEVICE inline float float_of(std::uint32_t bits) { return __uint_as_float(bits); }

/// A float that is not negative, in the form that is quickest to take maxima of. Its bits are in
/// the same order as its values, and an H100 finds the largest of three integers in one
/// instruction.
using Magnitude = std::uint32_t;

WARPGAUGE_HOST_DEVICE inline Magnitude as_magnitude(float value) { return bits_of(value); }

WARPGAUGE_HOST_DEVICE inline float at_most_one(Magnitude value) {
  return float_of(min(value, bits_of(1)));
}

/// 0 if both are below zero, and more than any float if either is above zero or NaN. Testing the
/// signs takes one instruction, and a NaN that the GPU has computed has no sign.
WARPGAUGE_HOST_DEVICE inline Magnitude huge_unless_negative(float p, float q) {
  return ~(bits_of(p) & bits_of(q)) & 1U << 31;
}

WARPGAUGE_HOST_DEVICE inline int highest_bit(std::uint32_t mask) { return 31 - __clz(mask); }
WARPGAUGE_HOST_DEVICE inline int highest_bit(std::uint64_t mask) { return 63 - __clzll(mask); }

#else

#define WARPGAUGE_UNROLL(times)
#define WARPGAUGE_UNROLL_FULLY

// These avoid fminf and fmaxf, which are calls into the library, and comparisons of a float with a
// constant, which become branches. The build's -ffp-contract=off keeps products from being fused.
WARPGAUGE_HOST_DEVICE inline float smaller(float p, float q) { return p < q ? p : q; }
WARPGAUGE_HOST_DEVICE inline float larger(float p, float q) { return p > q ? p : q; }
WARPGAUGE_HOST_DEVICE inline float positive_part(float p) { return (p + std::abs(p)) / 2; }
WARPGAUGE_HOST_DEVICE inline float product(float p, float q) { return p * q; }
WARPGAUGE_HOST_DEVICE inline double product(double p, double q) { return p * q; }
WARPGAUGE_HOST_DEVICE inline float quotient(float p, float q) { return p / q; }
WARPGAUGE_HOST_DEVICE inline float reciprocal(float value) { return 1 / value; }
WARPGAUGE_HOST_DEVICE inline int highest_bit(std::uint64_t p) { return std::bit_width(p) - 1; }
WARPGAUGE_HOST_DEVICE inline float root(float value) { return std::sqrt(value); }

WARPGAUGE_HOST_DEVICE inline std::uint32_t bits_of(float value) {
  return std::bit_cast<std::uint32_t>(value);
}

WARPGAUGE_HOST_DEVICE inline float float_of(std::uint32_t bits) {
  return std::bit_cast<float>(bits);
}

using Magnitude = float;

WARPGAUGE_HOST_DEVICE inline Magnitude as_magnitude(float value) { return value; }
WARPGAUGE_HOST_DEVICE inline float at_most_one(Magnitude value) { return smaller(value, 1); }

WARPGAUGE_HOST_DEVICE inline Magnitude huge_unless_negative(float p, float q) {
  return (p < 0) & (q < 0) ? 0 : FLT_MAX;
}

WARPGAUGE_HOST_DEVICE inline float saturate(float value) {
  // Floats that are not negative are in the same order as their bits.
  const bool positive = bits_of(value) <= bits_of(HUGE_VALF);
  return float_of(std::min(bits_of(value), bits_of(1)) * positive);
}

WARPGAUGE_HOST_DEVICE inline float inverse_root(float value) {
  return value < FLT_MIN ? HUGE_VALF : 1 / std::sqrt(value);
}

#endif

WARPGAUGE_HOST_DEVICE inline std::uint32_t smaller(std::uint32_t p, std::uint32_t q) {
  return p < q ? p : q;
}

WARPGAUGE_HOST_DEVICE inline std::uint32_t larger(std::uint32_t p, std::uint32_t q) {
  return p > q ? p : q;
}

WARPGAUGE_HOST_DEVICE inline float clamp(float value, float low, float high) {
  return smaller(larger(value, low), high);
}

}  // namespace warpgauge
