// Broken on purpose: threads that work together badly.

#include <cstdint>

#include "builtin/pitfalls/gallery.hpp"
#include "warpgauge/kernels/deadline.cuh"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::bench::cooperation {
namespace {

using Io = GroupSums::Io<Device>;
using Params = GroupSums::Params;

constexpr int most_width = 256;

__global__ void sum_each(Io io, int width, int stride) {
  const std::int64_t group = thread_item();
  if (group >= io.sums.size()) return;
  int sum = 0;
  for (int i = 0; i < width; ++i) sum += io.values[group * stride + i];
  io.sums[group] = sum;
}

void fixed_stride(Io io, const Params& params, Context<Device>& context) {
  launch(sum_each, thread_per_item(params.n), context, io, params.width, 4);
}

__global__ void halving_tree(Io io, int width) {
  __shared__ int partial[most_width];
  partial[threadIdx.x] = io.values[blockIdx.x * width + threadIdx.x];
  for (int left = width; left > 1;) {
    const int whole_half = left / 2;
    const int half = static_cast<int>(ceilf(static_cast<float>(whole_half)));  // rounds too late
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    left = half;
  }
  if (threadIdx.x == 0) io.sums[blockIdx.x] = partial[0];
}

__global__ void sum_with_shared_counter(Io io, int width) {
  __shared__ int i;
  if (threadIdx.x == 0) i = 0;
  __syncthreads();
  const std::int64_t group = thread_item();
  int sum = 0;
  for (int at = atomicAdd(&i, 1); at < width; at = atomicAdd(&i, 1)) {
    sum += io.values[group * width + at];
  }
  io.sums[group] = sum;
}

void shared_counter(Io io, const Params& params, Context<Device>& context) {
  launch(sum_with_shared_counter, thread_per_item(params.n, 64), context, io, params.width);
}

__global__ void sum_without_barrier(Io io, int width) {
  __shared__ volatile int staged[most_width];
  staged[threadIdx.x] = 0;
  __syncthreads();
  // Some warps are always later than others. Holding them up makes the race go wrong every time.
  const std::uint64_t start = global_nanoseconds();
  while (threadIdx.x >= warpSize && global_nanoseconds() - start < 200'000) {
  }
  staged[threadIdx.x] = io.values[blockIdx.x * width + threadIdx.x];
  if (threadIdx.x != 0) return;
  int sum = 0;
  for (int i = 0; i < width; ++i) sum += staged[i];
  io.sums[blockIdx.x] = sum;
}

/// One warp, which happens to run in step, so the sum comes out right.
__global__ void sum_in_step(Io io, int width) {
  __shared__ volatile int staged[most_width];
  staged[threadIdx.x] = io.values[blockIdx.x * width + threadIdx.x];
  int sum = 0;
  for (int i = 0; i < width; ++i) sum += staged[i];
  if (threadIdx.x == 0) io.sums[blockIdx.x] = sum;
}

/// The values pass through one slot. The warps are seldom far enough apart to show it.
__global__ void sum_reusing_slot(Io io, int width) {
  __shared__ volatile int slot;
  int sum = 0;
  for (int i = 0; i < width; ++i) {
    if (threadIdx.x == 0) slot = io.values[blockIdx.x * width + i];
    __syncthreads();
    sum += slot;
  }
  if (threadIdx.x == blockDim.x - 1) io.sums[blockIdx.x] = sum;
}

__global__ void sum_outside_mask(Io io, int width, unsigned mask) {
  int sum = 0;
  for (int i = 0; i < width; ++i) sum += io.values[blockIdx.x * width + i];
  __syncwarp(mask);
  if (threadIdx.x == 0) io.sums[blockIdx.x] = sum;
}

Grid block_per_group(const Params& params) {
  return {static_cast<unsigned>(params.n), static_cast<unsigned>(params.width)};
}

template <void (*Kernel)(Io, int)>
void with_block_per_group(Io io, const Params& params, Context<Device>& context) {
  launch(Kernel, block_per_group(params), context, io, params.width);
}

void wrong_mask(Io io, const Params& params, Context<Device>& context) {
  launch(sum_outside_mask, block_per_group(params), context, io, params.width, 0xffffU);
}

}  // namespace

void group_sums(Io io, const Params& params, Context<Device>& context) {
  launch(sum_each, thread_per_item(params.n), context, io, params.width, params.width);
}

std::vector<Exhibit<GroupSums>> exhibits() {
  return {
      {with_block_per_group<halving_tree>,
       {.name = "halved-before-rounding",
        .params = "width=3",
        .mistake = "ceil(count / 2) divides integers first, so an odd count loses its last value.",
        .fix = "Write (count + 1) / 2, and skip the partner that does not exist.",
        .cause = Cause::wrong_value}},
      {shared_counter,
       {.name = "shared-loop-counter",
        .mistake = "The loop counter is __shared__, so all threads advance the same one.",
        .fix = "Declare it in the loop.",
        .cause = Cause::wrong_value}},
      {fixed_stride,
       {.name = "fixed-stride",
        .mistake = "The stride is fixed at 4 vertices, and these polygons have 5.",
        .fix = "Take the stride from the parameters.",
        .cause = Cause::wrong_value}},
      {with_block_per_group<sum_without_barrier>,
       {.name = "missing-syncthreads",
        .params = "width=256",
        .mistake = "One thread adds up shared memory before the other warps have filled it.",
        .fix = "Put __syncthreads() between the writes and the reads.",
        .cause = Cause::wrong_value}},
      {with_block_per_group<sum_in_step>,
       {.name = "warp-in-step",
        .params = "n=2 width=32",
        .mistake = "Lanes read each other's shared memory with no barrier. It happens to work.",
        .fix = "Put __syncwarp() between the writes and the reads.",
        .cause = Cause::sanitizer,
        .sanitizer = "racecheck"}},
      {with_block_per_group<sum_reusing_slot>,
       {.name = "shared-memory-reused",
        .params = "n=2 width=64",
        .mistake = "The next round overwrites shared memory that another warp may not have read.",
        .fix = "Put a second __syncthreads() after the reads.",
        .cause = Cause::sanitizer,
        .sanitizer = "racecheck"}},
      {wrong_mask,
       {.name = "wrong-mask",
        .params = "n=2 width=17",
        .mistake = "A lane calls __syncwarp with a mask that leaves it out.",
        .fix = "Name every calling lane in the mask.",
        .cause = Cause::sanitizer,
        .sanitizer = "synccheck"}},
  };
}

}  // namespace warpgauge::bench::cooperation
