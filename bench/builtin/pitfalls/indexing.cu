// Broken on purpose: threads that take the wrong elements.

#include <cstdint>

#include "builtin/pitfalls/gallery.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::bench::indexing {
namespace {

using Io = Twice::Io<Device>;
using Params = Twice::Params;

__global__ void double_each(Io io, std::int64_t n) {
  const std::int64_t i = thread_item();
  if (i < n) io.y[i] = 2 * io.x[i];
}

__global__ void badly_flattened(Io io) {
  const unsigned block = blockIdx.y * gridDim.x + blockIdx.x;
  const unsigned thread = threadIdx.z * blockDim.x + threadIdx.x;
  const unsigned i = block * blockDim.z * blockDim.z + thread;  // a block has x * y * z threads
  io.y[i] = 2 * io.x[i];
}

void wrong_flattening(Io io, const Params& /*params*/, Context<Device>& context) {
  launch(badly_flattened, {dim3(1, 16), dim3(32, 1, 16)}, context, io);
}

void writes_nothing(Io io, const Params& params, Context<Device>& context) {
  launch(double_each, thread_per_item(params.n), context, io, 0);
}

void no_bounds_check(Io io, const Params& params, Context<Device>& context) {
  const Grid grid = thread_per_item(params.n);
  launch(double_each, grid, context, io, std::int64_t{grid.blocks.x} * grid.threads.x);
}

void drops_tail(Io io, const Params& params, Context<Device>& context) {
  launch(double_each, {static_cast<unsigned>(params.n / 256), 256}, context, io, params.n);
}

__global__ void double_aligned_quads(Io io) {
  // Rounding the address down keeps the load legal, but takes the wrong elements.
  const auto address = reinterpret_cast<std::uintptr_t>(io.x.data());
  const std::size_t floats_past_boundary = address % sizeof(float4) / sizeof(float);
  const float* rounded = io.x.data() - floats_past_boundary;
  const float4 x = reinterpret_cast<const float4*>(rounded)[thread_item()];
  float* y = &io.y[4 * thread_item()];
  y[0] = 2 * x.x;
  y[1] = 2 * x.y;
  y[2] = 2 * x.z;
  y[3] = 2 * x.w;
}

void assumes_alignment(Io io, const Params& params, Context<Device>& context) {
  launch(double_aligned_quads, thread_per_item(params.n / 4), context, io);
}

}  // namespace

void twice(Io io, const Params& params, Context<Device>& context) {
  launch(double_each, thread_per_item(params.n), context, io, params.n);
}

std::vector<Exhibit<Twice>> exhibits() {
  return {
      {wrong_flattening,
       {.name = "flattened-index",
        .mistake = "A 2D grid of 32 x 1 x 16 blocks is flattened with the wrong block size.",
        .fix = "Multiply the block's index by blockDim.x * blockDim.y * blockDim.z.",
        .cause = Cause::unwritten}},
      {writes_nothing,
       {.name = "writes-nothing",
        .mistake = "The kernel is told that there are no elements, and is very fast.",
        .fix = "Pass the length; better, take it from the view.",
        .cause = Cause::unwritten}},
      {no_bounds_check,
       {.name = "out-of-bounds",
        .params = "n=1000",
        .mistake = "The threads past the end of the last block write too.",
        .fix = "Return early if the index is not below n.",
        .cause = Cause::out_of_bounds}},
      {drops_tail,
       {.name = "ragged-tail",
        .params = "n=1000",
        .mistake = "The number of blocks is rounded down.",
        .fix = "Round up, as thread_per_item does.",
        .cause = Cause::unwritten}},
      {assumes_alignment,
       {.name = "misaligned",
        .mistake = "16-byte loads take for granted that the input starts on a 16-byte boundary.",
        .fix = "Test the address, and fall back on single loads.",
        .cause = Cause::wrong_value,
        .offset = 1}},
  };
}

}  // namespace warpgauge::bench::indexing
