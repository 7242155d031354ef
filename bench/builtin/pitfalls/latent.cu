// Broken on purpose: kernels that are right until the conditions change.

#include <cstdint>

#include "builtin/pitfalls/gallery.hpp"
#include "warpgauge/kernels/deadline.cuh"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::bench::latent {
namespace {

using Io = Twice::Io<Device>;
using Params = Twice::Params;

constexpr int threads = 256;

__global__ void add_to_unset_shared(Io io) {
  __shared__ volatile float sums[threads];
  const std::int64_t i = thread_item();
  if (i >= io.y.size()) return;
  sums[threadIdx.x] = sums[threadIdx.x] + 2 * io.x[i];
  io.y[i] = sums[threadIdx.x];
}

__global__ void add_to_unset_local(Io io) {
  constexpr int slots = 8;
  volatile float sums[slots];
  const std::int64_t i = thread_item();
  if (i >= io.y.size()) return;
  const auto slot = static_cast<int>(i % slots);
  sums[slot] = sums[slot] + 2 * io.x[i];  // NOLINT(clang-analyzer-core.*): this is the pitfall
  io.y[i] = sums[slot];
}

__global__ void load_before_test(Io io) {
  const std::int64_t i = thread_item();
  const volatile float* const x = io.x.data();
  const float value = x[i];
  if (i < io.y.size()) io.y[i] = 2 * value;
}

__global__ void load_any_quad(Io io) {
  const std::int64_t first = 4 * thread_item();
  if (first >= io.y.size()) return;
  const float4 x = *reinterpret_cast<const float4*>(&io.x[first]);
  io.y[first] = 2 * x.x;
  io.y[first + 1] = 2 * x.y;
  io.y[first + 2] = 2 * x.z;
  io.y[first + 3] = 2 * x.w;
}

__global__ void index_in_int(Io io) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= 0 && i < io.y.size()) io.y[i] = 2 * io.x[i];
}

__global__ void tile_in_y(Io io) {
  const std::int64_t i = std::int64_t{blockIdx.y} * threads + threadIdx.x;
  if (i < io.y.size()) io.y[i] = 2 * io.x[i];
}

/// Gives up after a while, as every wait must.
__global__ void wait_for_all_blocks(Io io, unsigned* arrived, std::uint64_t patience) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    const std::uint64_t start = global_nanoseconds();
    while (atomicAdd(arrived, 0) < gridDim.x) {
      if (global_nanoseconds() - start > patience) __trap();
    }
  }
  __syncthreads();
  const std::int64_t i = thread_item();
  if (i < io.y.size()) io.y[i] = 2 * io.x[i];
}

/// Two blocks share a tile, and each stores one of the terms. The one that finishes last adds them.
__global__ void add_without_fence(Io io, View<float, Device> terms, unsigned* finished) {
  const unsigned tile = blockIdx.x / 2;
  const std::int64_t i = std::int64_t{tile} * threads + threadIdx.x;
  if (i < io.y.size()) terms[2 * i + blockIdx.x % 2] = io.x[i];
  __syncthreads();
  const bool is_last =
      __syncthreads_or(threadIdx.x == 0 && atomicAdd(finished + tile, 1) == 1) != 0;
  const volatile float* const stored = terms.data();
  if (is_last && i < io.y.size()) io.y[i] = stored[2 * i] + stored[2 * i + 1];
}

/// Only the launch that holds the current ticket does the work.
__global__ void double_with_ticket(Io io, const unsigned* current, unsigned ticket) {
  const std::int64_t i = thread_item();
  if (i < io.y.size() && *current == ticket) io.y[i] = 2 * io.x[i];
}

__global__ void count_call(unsigned* current) { ++*current; }

template <void (*Kernel)(Io)>
void with_thread_per_item(Io io, const Params& params, Context<Device>& context) {
  launch(Kernel, thread_per_item(params.n, threads), context, io);
}

void grid_in_y(Io io, const Params& params, Context<Device>& context) {
  launch(tile_in_y, {dim3(1, blocks_for(params.n, threads)), threads}, context, io);
}

void barrier_over_grid(Io io, const Params& params, Context<Device>& context) {
  constexpr std::uint64_t patience_nanoseconds = 100'000'000;
  const auto arrived = context.scratch<unsigned>(1);
  clear(arrived, context);
  launch(wait_for_all_blocks, thread_per_item(params.n, threads), context, io, arrived.data(),
         patience_nanoseconds);
}

void last_block_adds(Io io, const Params& params, Context<Device>& context) {
  const unsigned tiles = blocks_for(params.n, threads);
  const auto finished = context.scratch<unsigned>(tiles);
  clear(finished, context);
  launch(add_without_fence, {2 * tiles, threads}, context, io, context.scratch<float>(2 * params.n),
         finished.data());
}

void counts_on_host(Io io, const Params& params, Context<Device>& context) {
  struct Tickets {
    std::shared_ptr<std::byte> on_device = allocate_device(sizeof(unsigned));
    unsigned issued = 0;
  };
  auto& tickets = context.state([] { return Tickets{}; });
  auto* const current = reinterpret_cast<unsigned*>(tickets.on_device.get());
  if (tickets.issued == 0) clear(View<unsigned, Device>::unchecked(current, 1), context);
  launch(double_with_ticket, thread_per_item(params.n), context, io, current, tickets.issued++);
  launch(count_call, {1, 1}, context, current);
}

void waits_for_stream(Io io, const Params& params, Context<Device>& context) {
  twice(io, params, context);
  check(cudaStreamSynchronize(context.stream()), "waiting for the kernel");
}

}  // namespace

std::vector<Exhibit<Twice>> exhibits() {
  return {
      {with_thread_per_item<add_to_unset_shared>,
       {.name = "unset-shared-memory",
        .mistake = "It adds to shared memory that it never set, which often happens to be zero.",
        .fix = "Set it first.",
        .cause = Cause::unset_shared_memory,
        .stress = "unset"}},
      {with_thread_per_item<add_to_unset_local>,
       {.name = "unset-local-array",
        .mistake = "It adds to a local array that has no starting value.",
        .fix = "Write float sums[8] = {}.",
        .cause = Cause::unset_variable,
        .stress = "unset"}},
      {with_thread_per_item<load_before_test>,
       {.name = "stray-read",
        .mistake = "The last block loads past the end, and only then tests its index.",
        .fix = "Test the index before the load.",
        .cause = Cause::read_past_end,
        .faults = true,
        .stress = "stray"}},
      {with_thread_per_item<load_any_quad>,
       {.name = "misaligned-vector-load",
        .params = "n=8192",
        .mistake = "It loads a float4 from an array that starts off a 16-byte boundary.",
        .fix = "Test the address, and fall back on single elements.",
        .cause = Cause::misaligned,
        .offset = 1,
        .faults = true,
        .stress = "unset"}},
      {with_thread_per_item<index_in_int>,
       {.name = "32-bit-index",
        .mistake = "The index is an int, so no thread reaches the elements from 2^31 on.",
        .fix = "Widen blockIdx.x to 64 bits before the multiplication, as thread_item() does.",
        .cause = Cause::index_overflow,
        .stress = "huge"}},
      {grid_in_y,
       {.name = "grid-y-limit",
        .mistake = "The items run along the grid's y, which ends at 65,535 blocks.",
        .fix = "Put the long dimension in x.",
        .cause = Cause::launch_limit,
        .stress = "thin"}},
      {barrier_over_grid,
       {.name = "barrier-over-too-many-blocks",
        .params = "n=4194304",
        .mistake = "Blocks wait for all the others, which cannot start while the GPU is full.",
        .fix = "Launch at most resident_blocks(), cooperatively, and loop over the items.",
        .cause = Cause::deadlock,
        .faults = true,
        .stress = "thin"}},
      {last_block_adds,
       {.name = "missing-threadfence",
        .mistake = "A block says that it has finished before other SMs can see what it stored.",
        .fix = "Put __threadfence() between the stores and the atomic, and after it.",
        .cause = Cause::race,
        .stress = "races"}},
      {counts_on_host,
       {.name = "host-state-in-graph",
        .mistake = "The host counts the calls, and a graph replays the count that it captured.",
        .fix = "Keep the count on the GPU, or reset it in each call.",
        .cause = Cause::wrong_in_graph,
        .stress = "graph"}},
      {waits_for_stream,
       {.name = "wait-in-graph",
        .mistake = "It waits for its stream, which a graph's capture forbids.",
        .fix = "Only queue the work, and leave the waiting to the caller.",
        .cause = Cause::not_capturable,
        .stress = "graph"}},
  };
}

}  // namespace warpgauge::bench::latent
