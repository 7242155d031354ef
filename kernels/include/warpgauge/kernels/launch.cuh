#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include <cuda_runtime.h>

#include "warpgauge/core/context.hpp"
#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge {

/// What goes between <<< and >>>, apart from the stream.
struct Grid {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes = 0;
  bool starts_early = false;  // as a programmatic dependent launch, from Hopper on
};

/// Enough blocks for `items`, at `per_block` each. More than 2^31 - 1 throws Unsupported.
unsigned blocks_for(std::int64_t items, std::int64_t per_block);

/// One thread for each item.
inline Grid thread_per_item(std::int64_t items, unsigned threads = 256) {
  return {blocks_for(items, threads), threads};
}

#ifdef __CUDACC__
/// This thread's item in such a grid.
__device__ inline std::int64_t thread_item() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
#endif

namespace out_of_line {
void allow_shared_memory(const void* kernel, std::size_t bytes, const GpuTraits& gpu);
}

/// Lets `kernel` have more dynamic shared memory than CUDA's default allows. More than the GPU has
/// throws CudaError.
template <class Kernel>
void allow_shared_memory(Kernel kernel, std::size_t bytes, const Context<Device>& context) {
  out_of_line::allow_shared_memory(reinterpret_cast<const void*>(kernel), bytes, context.gpu());
}

/// How many blocks of `kernel` the GPU holds at once: the size of a persistent grid.
template <class Kernel>
int resident_blocks(Kernel kernel, int threads, std::size_t shared_bytes,
                    const Context<Device>& context) {
  allow_shared_memory(kernel, shared_bytes, context);
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes),
        "asking for a kernel's occupancy");
  if (each == 0) throw CudaError(cudaErrorLaunchOutOfResources, "placing a block");
  return each * context.gpu().multiprocessors;
}

/// Launches on the context's stream, or throws CudaError. An empty grid does nothing.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Grid grid, const Context<Device>& context,
            const Arguments&... arguments) {
  if (grid.blocks.x == 0 || grid.blocks.y == 0 || grid.blocks.z == 0) return;
  allow_shared_memory(kernel, grid.shared_bytes, context);
  cudaLaunchConfig_t config{};
  config.gridDim = grid.blocks;
  config.blockDim = grid.threads;
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = context.stream();
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  config.attrs = &early;
  config.numAttrs = grid.starts_early ? 1 : 0;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

}  // namespace warpgauge
