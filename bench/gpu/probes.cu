#include <algorithm>

#include <cuda_runtime.h>

#include "gpu/probes.hpp"
#include "warpgauge/kernels/deadline.cuh"

namespace warpgauge::bench {
namespace {

constexpr int threads = 256;
constexpr int blocks_per_multiprocessor = 8;
constexpr int chains = 16;  // independent multiply-adds, enough to hide their latency
constexpr int rounds = 8192;

__device__ float sink;  // what the compiler must assume might be written
__device__ float fixed[fixed_array_floats];

__global__ void spin(std::uint64_t nanoseconds, double* hertz) {
  // The timer moves in steps, so the clock is counted from one step to another.
  const std::uint64_t start = global_nanoseconds();
  std::uint64_t first_step = start;
  while (first_step == start) first_step = global_nanoseconds();
  const long long first_cycle = clock64();
  std::uint64_t now = first_step;
  while (now - start < nanoseconds || now == first_step) now = global_nanoseconds();
  const long long cycles = clock64() - first_cycle;
  if (hertz != nullptr) {
    *hertz = 1e9 * static_cast<double>(cycles) / static_cast<double>(now - first_step);
  }
}

__global__ void read_all(const uint4* zeros, std::int64_t count) {
  unsigned seen = 0;
  const std::int64_t step = std::int64_t{gridDim.x} * blockDim.x;
  for (std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) {
    const uint4 words = zeros[i];
    seen |= words.x | words.y | words.z | words.w;
  }
  if (seen != 0) sink = 1;
}

struct BandBatch {
  static constexpr std::size_t most = 128;  // a kernel's arguments may take 4 KB
  Band bands[most];
};

__global__ void check_bands(const __grid_constant__ BandBatch batch, int* changed) {
  const Band& band = batch.bands[blockIdx.y];
  for (std::int64_t i = blockIdx.x * threads + threadIdx.x; i < band.bytes;
       i += gridDim.x * threads) {
    if (band.data[i] != band.pattern) *changed = 1;
  }
}

__global__ void compete(std::uint64_t nanoseconds, unsigned* memory, unsigned words) {
  const std::uint64_t start = global_nanoseconds();
  // A linear congruential sequence scatters the accesses.
  unsigned state = blockIdx.x * blockDim.x + threadIdx.x;
  while (global_nanoseconds() - start < nanoseconds) {
    state = state * 1664525 + 1013904223;
    unsigned* const word = memory + (state >> 8) % words;
    state += atomicAdd(word, 1);
  }
}

__global__ void empty_kernel() {}

__global__ void multiply_add(float factor, float term) {
  float values[chains];
#pragma unroll
  for (int chain = 0; chain < chains; ++chain)
    values[chain] = static_cast<float>(threadIdx.x + chain);
#pragma unroll 16
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (float& value : values) value = fmaf(value, factor, term);
  }
  float sum = 0;
#pragma unroll
  for (const float value : values) sum += value;
  if (sum < 0) sink = sum;
}

void check_launch() { check(cudaGetLastError(), "launching one of the harness's kernels"); }

}  // namespace

void queue_spin(double seconds, double* hertz, cudaStream_t stream) {
  spin<<<1, 1, 0, stream>>>(static_cast<std::uint64_t>(seconds * 1e9), hertz);
  check_launch();
}

void queue_read(const std::byte* zeros, std::int64_t bytes, const GpuTraits& gpu,
                cudaStream_t stream) {
  read_all<<<gpu.multiprocessors * blocks_per_multiprocessor, threads, 0, stream>>>(
      reinterpret_cast<const uint4*>(zeros), bytes / std::int64_t{sizeof(uint4)});
  check_launch();
}

void queue_band_check(std::span<const Band> bands, int* changed, cudaStream_t stream) {
  constexpr unsigned blocks_per_band = 32;
  for (std::size_t first = 0; first < bands.size(); first += BandBatch::most) {
    const auto count = static_cast<unsigned>(std::min(bands.size() - first, BandBatch::most));
    BandBatch batch{};
    std::ranges::copy(bands.subspan(first, count), batch.bands);
    check_bands<<<dim3(blocks_per_band, count), threads, 0, stream>>>(batch, changed);
    check_launch();
  }
}

void queue_competitor(double seconds, unsigned* memory, unsigned words, const GpuTraits& gpu,
                      cudaStream_t stream) {
  // An SM has four schedulers. Three warps load them unevenly, so a block's warps drift apart.
  constexpr int three_warps = 96;
  compete<<<gpu.multiprocessors, three_warps, 0, stream>>>(
      static_cast<std::uint64_t>(seconds * 1e9), memory, words);
  check_launch();
}

void queue_empty_kernel(cudaStream_t stream) {
  empty_kernel<<<1, 1, 0, stream>>>();
  check_launch();
}

double queue_arithmetic(const GpuTraits& gpu, cudaStream_t stream) {
  const int blocks = gpu.multiprocessors * blocks_per_multiprocessor;
  multiply_add<<<blocks, threads, 0, stream>>>(0.999F, 0.5F);
  check_launch();
  return 2.0 * chains * rounds * threads * blocks;
}

float* fixed_array() {
  void* address = nullptr;
  check(cudaGetSymbolAddress(&address, fixed), "finding the fixed array");
  return static_cast<float*>(address);
}

void queue_read_fixed_array(float* to, std::int64_t count, cudaStream_t stream) {
  check(cudaMemcpyFromSymbolAsync(to, fixed, count * sizeof(float), 0, cudaMemcpyDeviceToHost,
                                  stream),
        "reading the fixed array");
}

}  // namespace warpgauge::bench
