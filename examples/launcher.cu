// Two launchers and a CPU function, as they are often written. Run it with
// `warpgauge try launcher.cu`.

#include <cmath>

#include <warpgauge/compare.hpp>

// Scales each row of x to a root mean square of one, and then each column by its weight.
void rms_norm_cpu(float* y, const float* x, const float* weight, int rows, int columns) {
  for (int row = 0; row < rows; ++row, x += columns, y += columns) {
    float squares = 0;
    for (int i = 0; i < columns; ++i) squares += x[i] * x[i];
    const float scale = 1 / std::sqrt(squares / static_cast<float>(columns) + 1e-5F);
    for (int i = 0; i < columns; ++i) y[i] = x[i] * scale * weight[i];
  }
}

// Each row belongs to that many threads of a warp.
template <int Lanes>
__global__ void rms_norm(float* y, const float* x, const float* weight, int rows, int columns) {
  const int thread = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int lane = thread % Lanes;
  const int start = thread / Lanes * columns;
  if (thread / Lanes >= rows) return;
  float squares = 0;
  for (int i = lane; i < columns; i += Lanes) squares += x[start + i] * x[start + i];
  for (int step = Lanes / 2; step > 0; step /= 2) squares += __shfl_xor_sync(~0U, squares, step);
  const float scale = rsqrtf(squares / static_cast<float>(columns) + 1e-5F);
  for (int i = lane; i < columns; i += Lanes) y[start + i] = x[start + i] * scale * weight[i];
}

void by_thread(float* y, const float* x, const float* weight, int rows, int columns) {
  rms_norm<1><<<(rows + 127) / 128, 128>>>(y, x, weight, rows, columns);
}

void by_warp(float* y, const float* x, const float* weight, int rows, int columns) {
  rms_norm<32><<<(rows + 3) / 4, 128>>>(y, x, weight, rows, columns);
}

int main() {
  using namespace warpgauge;
  const int rows = 8192, columns = 768;
  const auto results =
      compare({{"thread", by_thread}, {"warp", by_warp}}, rms_norm_cpu, out<float>(rows, columns),
              in<float>(rows, columns), in<float>(columns), rows, columns);
  std::cout << results;
  return results ? 0 : 1;
}
