#include "gpu/driver.hpp"

#include <dlfcn.h>

namespace warpgauge::bench {

void* driver_function(const char* name) {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (library == nullptr) return nullptr;
  void* const function = dlsym(library, name);
  dlclose(library);  // Whoever loaded it still holds it.
  return function;
}

bool is_cuda_started() {
  const auto current_context = WARPGAUGE_DRIVER(cuCtxGetCurrent);
  CUcontext context = nullptr;
  if (current_context == nullptr || current_context(&context) != CUDA_SUCCESS) return false;
  if (context != nullptr) return true;
  // Only other threads may have used it so far.
  unsigned flags = 0;
  int is_active = 0;
  WARPGAUGE_DRIVER(cuDevicePrimaryCtxGetState)(0, &flags, &is_active);
  return is_active != 0;
}

}  // namespace warpgauge::bench
