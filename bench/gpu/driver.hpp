#pragma once

#include <cuda.h>

/// One of the driver's functions, or null if the driver lacks it or has not been loaded.
#define WARPGAUGE_DRIVER(function) \
  reinterpret_cast<decltype(&(function))>(::warpgauge::bench::driver_function(#function))

namespace warpgauge::bench {

/// Linking the driver would stop the program from starting on a machine that has none.
void* driver_function(const char* name);

/// Whether this process has started to use a GPU. Asking does not start CUDA.
bool is_cuda_started();

}  // namespace warpgauge::bench
