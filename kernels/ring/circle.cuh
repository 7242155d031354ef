#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <string>

#include "warpgauge/core/error.hpp"
#include "warpgauge/core/problems/ring.hpp"

namespace warpgauge::ring {

struct Point {
  float x, y;
};

/// A ring's points without float64. Angles are fixed-point shares of a turn: they wrap for free,
/// and keep their precision past 2^24 points, where a float32 can no longer hold i.
class Circle {
 public:
  using Turns = std::uint32_t;  // in units of 2^-32 of a turn

  explicit Circle(const Ring::Params& params)
      : step_(std::numeric_limits<std::uint64_t>::max() / std::max<std::int64_t>(params.n, 1)),
        phase_(to_turns(params.phase)),
        radius_(params.radius),
        spacing_(params.spacing) {
    if (params.n > Ring::most_points) {
      throw Unsupported("a ring has at most 2^38 points, not " + std::to_string(params.n));
    }
  }

  WARPGAUGE_HOST_DEVICE Point operator()(std::int64_t i) const { return point_at(angle_of(i)); }

  WARPGAUGE_HOST_DEVICE Turns angle_of(std::int64_t i) const { return angle_of(i, spacing_); }

  /// For a caller that knows the spacing when it is compiled.
  WARPGAUGE_HOST_DEVICE Turns angle_of(std::int64_t i, Ring::Spacing spacing) const {
    return phase_ + (spacing == Ring::Spacing::even ? even(i) : harmonic(i));
  }

  /// Integer arithmetic splits the angle exactly into the nearest axis and a rest of at most an
  /// eighth of a turn. For such a rest, these Taylor series are as accurate as float32.
  WARPGAUGE_HOST_DEVICE Point point_at(Turns angle) const {
    const Turns axis = (angle + quarter_turn / 2) / quarter_turn;
    const auto rest = static_cast<std::int32_t>(angle - axis * quarter_turn);
    const float a = static_cast<float>(rest) * radians_per_unit;
    const float s = a * a;
    const float cosine = 1 + s * (-1.F / 2 + s * (1.F / 24 + s * (-1.F / 720 + s * (1.F / 40320))));
    const float sine =
        a + a * s * (-1.F / 6 + s * (1.F / 120 + s * (-1.F / 5040 + s * (1.F / 362880))));

    const float signed_radius = axis < 2 ? radius_ : -radius_;
    return axis % 2 == 0 ? Point{signed_radius * cosine, signed_radius * sine}
                         : Point{-signed_radius * sine, signed_radius * cosine};
  }

 private:
  static constexpr Turns quarter_turn = Turns{1} << 30;
  static constexpr float radians_per_unit = 2 * std::numbers::pi * 0x1p-32;

  static Turns to_turns(double radians) {
    const double reduced = std::atan2(std::sin(radians), std::cos(radians));
    return static_cast<Turns>(std::llround(reduced / (2 * std::numbers::pi) * 0x1p32));
  }

  WARPGAUGE_HOST_DEVICE Turns even(std::int64_t i) const {
    return static_cast<Turns>(step_ * static_cast<std::uint64_t>(i) >> 32);
  }

  /// i / (i + 1) is a whole turn less 1 / (i + 1), and only the latter needs any precision.
  WARPGAUGE_HOST_DEVICE static Turns harmonic(std::int64_t i) {
    return i == 0 ? 0 : Turns{0} - static_cast<Turns>(0x1p32F / static_cast<float>(i + 1));
  }

  std::uint64_t step_;  // in units of 2^-64 of a turn
  Turns phase_;
  float radius_;
  Ring::Spacing spacing_;
};

}  // namespace warpgauge::ring
