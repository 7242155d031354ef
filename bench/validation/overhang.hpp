#pragma once

#include <cmath>
#include <functional>
#include <string_view>

#include "gpu/gpu_timer.hpp"

namespace warpgauge::bench {

/// Catches a variant that leaves work running on another stream when its own stream is done.
class OverhangWatch {
 public:
  void note(const Sample& sample);

  /// Throws WrongResult unless the GPU was idle after one of the noted calls, or after one of a few
  /// more from `call`. `idle_drain_seconds` is what waiting for it costs even then. `stream` is how
  /// the variant's author knows the right stream.
  void check(double idle_drain_seconds, const std::function<Sample()>& call,
             std::string_view stream);

 private:
  Sample least_{.overhang_seconds = HUGE_VAL};
};

}  // namespace warpgauge::bench
