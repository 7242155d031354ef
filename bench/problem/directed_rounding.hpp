#pragma once

#include <optional>

#include "problem/nearby.hpp"

namespace warpgauge::bench {

/// A reference's outputs when the CPU rounds every result up, and when it rounds every result down.
/// They tell its own error where it cannot be run in a wider type.
struct DirectedOutputs {
  std::optional<Arrays> up;
  std::optional<Arrays> down;
};

DirectedOutputs round_both_ways(const ReferenceIn& reference, const RawViews& inputs);

}  // namespace warpgauge::bench
