// The kernels as a library: no harness, just your own device pointers and stream.

#include <cstdint>
#include <cstdio>
#include <exception>
#include <numeric>
#include <vector>

#include <warpgauge/kernels/compact.hpp>
#include <warpgauge/kernels/workspace.hpp>

using namespace warpgauge;

int main() try {
  // The ten points (i, i, i), and room for those that stay.
  constexpr std::int64_t n = 10;
  std::vector<float> values(n);
  std::iota(values.begin(), values.end(), 0.0F);
  const Stream stream;
  const auto memory = allocate_device(4 * n * sizeof(float));
  const auto count_memory = allocate_device(sizeof(std::int64_t));
  auto* in = reinterpret_cast<float*>(memory.get());
  auto* count = reinterpret_cast<std::int64_t*>(count_memory.get());
  float* out = in + n;
  check(cudaMemcpyAsync(in, values.data(), n * sizeof(float), cudaMemcpyDefault, stream.get()),
        "uploading");

  Workspace workspace(stream.get());
  const auto axis = device_view(in, n);
  compact::tuned({axis, axis, axis, device_view(out, n), device_view(out + n, n),
                  device_view(out + 2 * n, n), device_view(count, 1)},
                 {.n = n, .threshold = 5}, workspace.context(n));
  stream.synchronize();

  std::int64_t kept = 0;
  check(cudaMemcpy(&kept, count, sizeof kept, cudaMemcpyDefault), "downloading");
  check(cudaMemcpy(values.data(), out, kept * sizeof(float), cudaMemcpyDefault), "downloading");
  for (std::int64_t i = 0; i < kept; ++i) std::printf("%g\n", values[i]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
