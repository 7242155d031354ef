#include <cstdint>

#include "block/early_start.cuh"
#include "block/look_back.cuh"
#include "block/scan.cuh"
#include "clusters/partition.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::clusters {
namespace {

using block::warp_size;
using Slot = block::LookBack::Slot;

constexpr int threads = 512;
constexpr int rows = 8;  // a row is one counter in each lane of a warp
constexpr int tile_size = threads * rows;
constexpr int slot_words = sizeof(Slot) / sizeof(Word);

/// This thread's counter in the first row. A warp's rows follow each other in memory.
__device__ std::int64_t first_counter(std::int64_t tile) {
  return tile * tile_size + block::warp() * rows * warp_size + block::lane();
}

__global__ void __launch_bounds__(threads)
    clear_tiles(Words<Device> counts, Words<Device> scan_state) {
  block::let_next_kernel_start();
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const std::int64_t i = first_counter(blockIdx.x) + row * warp_size;
    if (i < counts.size()) counts[i] = 0;
  }
  if (thread_item() < scan_state.size()) scan_state[thread_item()] = 0;
}

__global__ void __launch_bounds__(threads)
    scan_tiles(Words<Device> counts, unsigned* next_tile, block::LookBack look_back) {
  __shared__ Word warp_totals[threads / warp_size];
  __shared__ unsigned tile;
  __shared__ Word before_tile;
  block::let_next_kernel_start();
  block::wait_for_earlier_kernels();
  const bool single_tile = gridDim.x == 1;
  if (threadIdx.x == 0) {
    tile = single_tile ? 0 : atomicAdd(next_tile, 1);
    before_tile = 0;
  }
  __syncthreads();

  const std::int64_t first = first_counter(tile);
  Word own[rows];
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    own[row] = first + row * warp_size < counts.size() ? counts[first + row * warp_size] : 0;
  }
  Word warp_total = 0;
#pragma unroll
  for (Word& count : own) {
    const Word through = warp_total + block::warp_inclusive_sum(count);
    count = through - count;
    warp_total = __shfl_sync(block::all_lanes, through, warp_size - 1);
  }
  const block::Prefix<Word> warps = block::scan_warps(warp_total, warp_totals);

  if (!single_tile && block::warp() == 0) {
    if (block::lane() == 0) look_back.publish(tile, warps.total);
    const std::int64_t before = look_back.sum_before(tile, warps.total);
    if (block::lane() == 0) before_tile = static_cast<Word>(before);
  }
  __syncthreads();
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const std::int64_t i = first + row * warp_size;
    if (i < counts.size()) counts[i] = before_tile + warps.before + own[row];
  }
}

}  // namespace

// The state is the counter that hands out the tiles, and then a slot for each tile.
Counters::Counters(Words<Device> counts, const Context<Device>& context)
    : counts_(counts),
      scan_state_(context.scratch<Word>(slot_words * (1 + ceil_div(counts.size(), tile_size)))) {
  // This must not start early, because a pass reads the last one's output before it waits.
  launch(clear_tiles, {blocks_for(counts.size(), tile_size), threads}, context, counts,
         scan_state_);
}

void Counters::scan_from(std::int64_t first, const Context<Device>& context) const {
  const Words<Device> counts = counts_.subview(first, counts_.size() - first);
  const Grid grid{blocks_for(counts.size(), tile_size), threads};
  launch(scan_tiles, block::starting_early(grid, context), context, counts, scan_state_.data(),
         block::LookBack(reinterpret_cast<Slot*>(&scan_state_[slot_words])));
}

}  // namespace warpgauge::clusters
