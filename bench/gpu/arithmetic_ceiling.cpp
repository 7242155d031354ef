#include "gpu/arithmetic_ceiling.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include <cuda.h>
#include <dlfcn.h>

#include "warpgauge/core/statistics.hpp"
#include "warpgauge/kernels/current_device.hpp"

namespace warpgauge::bench {
namespace {

constexpr unsigned threads_in_block = 256;
constexpr unsigned blocks_for_each_multiprocessor = 8;
constexpr double seconds_of_a_try = 4e-3;

/// Programs must start without a driver, so they cannot link it. The runtime has loaded it by now.
template <class Function>
Function* driver_function(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  return reinterpret_cast<Function*>(dlsym(driver, name));
}

int current_capability() {
  return 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
         device_attribute(cudaDevAttrComputeCapabilityMinor);
}

/// Zero if the driver cannot compile the kernel, as where its compiler is switched off.
double rate_of(const ArithmeticKernel& kernel, GpuTimer& timer, const GpuTraits& gpu) {
  const auto load = driver_function<decltype(cuModuleLoadData)>("cuModuleLoadData");
  const auto unload = driver_function<decltype(cuModuleUnload)>("cuModuleUnload");
  const auto find = driver_function<decltype(cuModuleGetFunction)>("cuModuleGetFunction");
  const auto start = driver_function<decltype(cuLaunchKernel)>("cuLaunchKernel");
  const Stream stream;
  CUmodule loaded = nullptr;
  if (load(&loaded, kernel.ptx.c_str()) != CUDA_SUCCESS) return 0;
  const std::unique_ptr<CUmod_st, decltype(&cuModuleUnload)> owner(loaded, unload);
  CUfunction function = nullptr;
  if (find(&function, loaded, "run") != CUDA_SUCCESS) return 0;

  const unsigned blocks = gpu.multiprocessors * blocks_for_each_multiprocessor;
  unsigned rounds = 16;
  std::uint64_t null = 0;
  std::array<void*, 2> arguments{&rounds, &null};
  const auto queue = [&] {
    const CUresult result = start(function, blocks, 1, 1, threads_in_block, 1, 1, 0, stream.get(),
                                  arguments.data(), nullptr);
    // The driver's error codes have the same values as the runtime's.
    check(static_cast<cudaError_t>(result), "launching an arithmetic ceiling's kernel");
  };
  const auto take = [&] { return timer.time(stream.get(), false, queue).seconds; };
  take();
  // GPUs differ a hundredfold in these rates, so a short try sets the length of the real ones.
  rounds = static_cast<unsigned>(std::clamp(rounds * seconds_of_a_try / take(), 16.0, 1e6));
  std::vector<double> seconds(5);
  std::ranges::generate(seconds, take);
  const unsigned warps = blocks * threads_in_block / 32;
  return kernel.flops_per_warp_round * rounds * warps / core::median(seconds);
}

}  // namespace

double measure_arithmetic(std::string_view precision, GpuTimer& timer, const GpuTraits& gpu) {
  double best = 0;
  for (const ArithmeticKernel& kernel : arithmetic_kernels(precision, current_capability())) {
    best = std::max(best, rate_of(kernel, timer, gpu));
  }
  return best;
}

}  // namespace warpgauge::bench
