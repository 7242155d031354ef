#pragma once

#include <functional>

#include "warpgauge/kernels/cuda.hpp"

// What a call does on the host, as seen from outside. A capture would show it too, but it makes
// such a call fail, and much code ends its process when a CUDA call fails.

namespace warpgauge::bench {

/// A call that can be made any number of times.
struct RepeatableCall {
  cudaStream_t stream;
  std::function<void()> queue;
  std::function<void()> prepare = [] {};  // comes before each call, and is no part of it
};

struct HostCost {
  double seconds = 0;  // from the call to its return, on an idle GPU
  bool waits = false;  // It does not return before the GPU has done some of its work.
};

HostCost measure_host_cost(const RepeatableCall& call);

/// Whether it queues work on the default stream, or waits for that stream. `seconds` is the time of
/// a whole call, on the host and the GPU.
bool uses_default_stream(const RepeatableCall& call, double seconds);

/// Throws a MachineError if every launch waits for its kernel.
void require_asynchronous_launches();

}  // namespace warpgauge::bench
