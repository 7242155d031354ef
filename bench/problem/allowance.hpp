#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "problem/array.hpp"
#include "warpgauge/internal/precisions.hpp"

namespace warpgauge::bench {

using core::named_precisions;
using core::NamedPrecision;

/// An unknown name is a UsageError.
const NamedPrecision& precision_named(std::string_view name);
/// The one that arithmetic with that many bits is nearest to, for an output of that type.
const NamedPrecision& precision_like(double bits, const ElementInfo& output);

/// The significant bits of a floating-point type.
int bits_of(const ElementInfo& element);
/// Whether they are fewer than float32's.
bool is_short(int bits);
/// The smallest value of a floating-point type that has all of them.
double least_normal_of(const ElementInfo& element);

/// What an example's answer says about one output on the inputs that are varied from it.
struct Slack {
  /// On top of its allowance, each element may be off by this share of its yardstick, and by this
  /// much more. An element that is a tie may have any value.
  double share = 0;
  double floor = 0;
  bool is_open = false;  // The reference has no one answer for it, so it is not judged.

  // In the example:
  std::size_t rank = 0;
  bool has_nan = false;
  bool is_finite = true;
};
/// By the names of the outputs. It is empty for an input that was not varied.
using Slacks = std::map<std::string, Slack>;

/// What a user allows one output. With neither member set, that is its own type's precision.
struct Allowance {
  const NamedPrecision* precision = nullptr;
  std::optional<Tolerance> tolerance{};

  bool is_default() const { return precision == nullptr && !tolerance; }
};

/// The typical error that an element may have is the hypotenuse of these two terms.
struct ErrorBar {
  double of_yardstick = 0;
  double of_reference = 0;  // a multiple of the reference's own error there
};

ErrorBar bar_for(const ElementInfo& output, const NamedPrecision* allowed);

}  // namespace warpgauge::bench
