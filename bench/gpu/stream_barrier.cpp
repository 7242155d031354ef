#include "gpu/stream_barrier.hpp"

namespace warpgauge::bench {

// Older toolkits do not declare these two functions, so their type is spelled out.
StreamBarrier::StreamBarrier()
    : record_(reinterpret_cast<ContextCall>(driver_function("cuCtxRecordEvent"))),
      wait_(reinterpret_cast<ContextCall>(driver_function("cuCtxWaitEvent"))) {
  WARPGAUGE_DRIVER(cuCtxGetCurrent)(&context_);
}

void StreamBarrier::queue(cudaStream_t stream) const {
  if (reaches_all_streams()) {
    // The runtime gives its errors the driver's numbers.
    check(static_cast<cudaError_t>(record_(context_, event_.get())), "joining all streams");
    check(static_cast<cudaError_t>(wait_(context_, event_.get())), "holding all streams");
    return;
  }
  // The legacy default stream waits for every blocking stream, and holds them in turn.
  event_.record(stream);
  event_.hold(cudaStreamLegacy);
  event_.record(cudaStreamLegacy);
  event_.hold(stream);
}

}  // namespace warpgauge::bench
