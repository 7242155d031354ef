// Compacts three std::vectors on the GPU. A plain C++ compiler builds this.

#include <chrono>
#include <cstdio>
#include <vector>

#include <warpgauge/kernels/host.hpp>

int main() try {
  constexpr int n = 1 << 26;
  std::vector<float> x(n), y(n), z(n), kept_x(n), kept_y(n), kept_z(n);
  for (int i = 0; i < n; ++i) x[i] = y[i] = z[i] = static_cast<float>(i % 10);

  warpgauge::HostRunner runner;  // It keeps its buffers, so only the first call allocates.
  for (int call = 1; call <= 2; ++call) {
    const auto start = std::chrono::steady_clock::now();
    const long kept =
        warpgauge::compact::call(runner, {x, y, z, kept_x, kept_y, kept_z, {}}, {.threshold = 5});
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf("Call %d kept %ld points in %.1f ms.\n", call, kept, time.count());
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
