#pragma once

#include <span>
#include <string_view>

#include "warpgauge/core/buffers.hpp"

namespace warpgauge::bench {

/// A way in which a kernel gets an output wrong.
struct Spoil {
  std::string_view name;
  /// A check must catch it, provided that it changes the output by much.
  bool is_gross = false;
  bool needs_floats = false;
  /// Spoils a right answer that is not empty. Integers keep within the answer's range or become
  /// zero, since a check may index with them.
  void (*apply)(const BufferSpec& spec, RawView output) = nullptr;
};

std::span<const Spoil> spoils();

/// Moves each floating-point value to a neighbour, which is no fault.
void move_one_step(const BufferSpec& spec, RawView output);

/// Whether some element has another value. A zero that has only changed its sign does not.
bool differs(const BufferSpec& spec, RawView spoiled, RawView right);

/// Whether some element is off by a tenth of its own right value.
bool differs_by_much(const BufferSpec& spec, RawView spoiled, RawView right);

}  // namespace warpgauge::bench
