#pragma once

#include <cuda_runtime_api.h>

namespace warpgauge {

/// The calling thread's device, and one of its attributes. Both throw a CudaError on failure.
int current_device();
int device_attribute(cudaDeviceAttr attribute);

}  // namespace warpgauge
