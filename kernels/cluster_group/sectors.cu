// Each pass counts its parts, scans the counts, and scatters. Both kernels keep their blocks for
// many tiles, so that each block seldom has to settle with global memory.

#include <cstdint>

#include "cluster_group/passes.cuh"
#include "cluster_group/scatter.cuh"
#include "cluster_group/sectors.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::cluster_group {
namespace {

// The count's rows fit 32 registers, so that a multiprocessor holds two of its blocks.
constexpr int count_rows = 12;
constexpr int count_blocks_per_multiprocessor = 2;

/// Counts each part's items in `pass.offsets`. It also clears `taken`, which saves a launch.
template <class AnyPass>
__global__ void __launch_bounds__(block_threads) count_items(AnyPass pass, Taken taken) {
  constexpr int capacity = count_rows * block_threads;
  __shared__ Word counts[most_bins];
  for (std::int64_t part = thread_item(); part < taken.front.size();
       part += std::int64_t{gridDim.x} * block_threads) {
    taken.front[part] = 0;
    taken.back[part] = 0;
  }
  counts[threadIdx.x] = 0;
  __syncthreads();

  typename AnyPass::Tiles tiles(pass, /*backwards=*/false);
  for (Tile tile = tiles.next(pass, capacity); tile.size != 0;) {
    Word words[count_rows];
    tile.load(pass.input, words);
    const Tile next = tiles.next(pass, capacity);
    // One counter for a bin is enough: from Ampere on, lanes that add 1 to it are merged into one.
    tile.for_each_row<count_rows>(
        [&](int row) { atomicAdd(&counts[words[row] >> pass.shift], 1); });

    if (next.first_part != tile.first_part) {
      __syncthreads();
      const Word count = counts[threadIdx.x];
      if (count != 0) atomicAdd(&pass.offsets[pass.part(tile, threadIdx.x)], count);
      counts[threadIdx.x] = 0;
      __syncthreads();
    }
    tile = next;
  }
}

template <class AnyPass>
void run(const AnyPass& pass, const Context<Device>& context) {
  const std::int64_t parts = pass.offsets.size() - 1;
  const Taken taken{context.scratch<Word>(parts), context.scratch<Word>(parts)};
  const unsigned multiprocessors = context.gpu().multiprocessors;
  const clusters::Counters counts(pass.offsets, context);
  launch(count_items<AnyPass>, {count_blocks_per_multiprocessor * multiprocessors, block_threads},
         context, pass, taken);
  counts.scan_from(0, context);
  launch(scatter_sectors<AnyPass>, {multiprocessors, block_threads, sizeof(Stage)}, context, pass,
         taken);
}

}  // namespace

bool suits_sectors(const clusters::Partition& job, const Context<Device>& context) {
  if (static_cast<int>(sizeof(Stage)) > context.gpu().shared_memory_per_block) return false;

  // At these limits the two partitions are about equally fast on an H100. With fewer clusters the
  // runs are long anyway, and with more of them the second pass's pieces are too short.
  const std::int64_t n = job.keys.size();
  const std::int64_t k = job.parts();
  if (n < 1 << 23) return false;
  if (k <= clusters::most_parts_in_one_pass) return k > 128 && k <= most_bins;
  return k <= 1 << 19 && k <= n / 32;
}

void group_in_sectors(const clusters::Partition& job, const Context<Device>& context) {
  const std::int64_t n = job.keys.size();
  const std::int64_t k = job.parts();
  if (k <= most_bins) {
    run(KeyPass{{job.keys, job.payloads_out, job.offsets, static_cast<Word>(k)}}, context);
    return;
  }

  const int low_bits = clusters::key_bits(k) / 2;
  const int index_bits = 32 - low_bits;
  const auto segments = static_cast<Word>(clusters::parts_for(n, index_bits));
  const auto high_bins = static_cast<Word>(clusters::parts_for(k, low_bits));
  const Words<Device> packed = context.scratch<Word>(n);
  const Words<Device> piece_offsets = context.scratch<Word>(high_bins * segments + 1);
  run(KeyPass{{.input = job.keys,
               .output = packed,
               .offsets = piece_offsets,
               .bins = high_bins,
               .shift = low_bits,
               .index_bits = index_bits,
               .segments = segments}},
      context);
  run(PackedPass{{.input = packed,
                  .output = job.payloads_out,
                  .offsets = job.offsets,
                  .bins = 1U << low_bits,
                  .shift = index_bits,
                  .index_bits = index_bits,
                  .segments = segments},
                 piece_offsets},
      context);
}

}  // namespace warpgauge::cluster_group
