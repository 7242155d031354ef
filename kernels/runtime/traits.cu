#include <cuda_runtime.h>

#include "warpgauge/kernels/cuda.hpp"
#include "warpgauge/kernels/current_device.hpp"

namespace warpgauge {
namespace {

// Its attributes tell which of this library's builds the driver chose for the device.
__global__ void probe() {}

}  // namespace

GpuTraits gpu_traits() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, probe), "looking for code that suits this GPU");
  return {.multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount),
          .shared_memory_per_block = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
          .architecture = attributes.ptxVersion,
          .l2_bytes = device_attribute(cudaDevAttrL2CacheSize)};
}

}  // namespace warpgauge
