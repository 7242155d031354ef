#pragma once

#include <cmath>
#include <functional>
#include <string_view>

#include "gpu/gpu_timer.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {

/// Catches a variant that leaves work running on another stream when its own stream is done.
class IdleWatch {
 public:
  void note(const Sample& sample);
  /// The time of one of the noted calls.
  double call_seconds() const { return least_.seconds; }

  /// Throws WrongResult unless the GPU was idle after one of the noted calls, or after one of a few
  /// more from `call`. `idle_drain_seconds` is what waiting for it costs even then. `advice` ends
  /// the diagnosis.
  void check(double idle_drain_seconds, const std::function<Sample()>& call,
             std::string_view advice);

 private:
  Sample least_{.drain_seconds = HUGE_VAL};
};

/// Whether the host handles the data during a call, which slows its next wait for the GPU. It
/// stages pageable memory, and in any pipeline it joins the outputs of the chunks.
inline bool fills_host_caches(const core::PathKind& path) {
  return path.memory == core::Memory::pageable || path.travel == core::Travel::pipelined;
}

}  // namespace warpgauge::bench
