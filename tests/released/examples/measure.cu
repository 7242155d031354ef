// Times your own code with no workload at all. Nothing checks its answer, and the result says so.

#include <algorithm>
#include <cstdio>
#include <exception>
#include <vector>

#include <warpgauge/kernels/cuda.hpp>
#include <warpgauge/measure.hpp>

constexpr int n = 1 << 22;

__global__ void fill(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

int main() try {
  std::vector<float> on_host(n);
  const auto cpu = warpgauge::measure([&] { std::ranges::fill(on_host, 1); });
  std::printf("CPU: %s\n", cpu.text().c_str());

  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess) return 0;
  const auto memory = warpgauge::allocate_device(n * sizeof(float));
  auto* values = reinterpret_cast<float*>(memory.get());
  const auto gpu =
      warpgauge::measure([&](cudaStream_t stream) { fill<<<n / 256, 256, 0, stream>>>(values); });
  std::printf("GPU: %s\n", gpu.text().c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
