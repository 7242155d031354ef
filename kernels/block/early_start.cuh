#pragma once

// Programmatic dependent launch: from Hopper on, a kernel can start while the one before it still
// runs. That hides the launch, and any work that needs nothing from the kernel before.
//
// A call's first launch never starts early. So every kernel may read the call's inputs at once.

#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::block {

/// `grid`, for a kernel that calls `wait_for_earlier_kernels` in every block.
inline Grid starting_early(Grid grid, const Context<Device>& context) {
  // Older drivers cannot capture such a launch in a graph.
  constexpr int least_driver = 12030;
  static const int driver = [] {
    int version = 0;
    check(cudaDriverGetVersion(&version), "asking for the driver's version");
    return version;
  }();
  grid.starts_early = context.gpu().architecture >= 90 && driver >= least_driver;
  return grid;
}

/// Once every block has called this, the next kernel may start, if it was launched to start early.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// Returns when the earlier kernels have ended, and all that they wrote can be read.
__device__ inline void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

}  // namespace warpgauge::block
