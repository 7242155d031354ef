#pragma once

#include "gpu/driver.hpp"
#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::bench {

/// Orders the work of all the current device's streams, without making the host wait.
class StreamBarrier {
 public:
  StreamBarrier();

  /// Before CUDA 12.5, a driver cannot reach the streams that were made with cudaStreamNonBlocking.
  bool reaches_all_streams() const { return record_ != nullptr; }

  /// Whatever is queued from now on, on `stream` or another, waits for all that is queued by now.
  void queue(cudaStream_t stream) const;

 private:
  using ContextCall = CUresult (*)(CUcontext, CUevent);

  Event event_{cudaEventDisableTiming};
  CUcontext context_ = nullptr;
  ContextCall record_;
  ContextCall wait_;
};

}  // namespace warpgauge::bench
