#pragma once

// The counts of `group_in_sectors`. A block counts many tiles in shared memory, so that it seldom
// has to settle with global memory.

#include "cluster_group/passes.cuh"

namespace warpgauge::cluster_group {

/// The shared memory that `count_parts` takes.
using BinCounts = Word[most_bins];

/// Calls `count(word, counts)` for each word of the block's tiles, and adds the counts of the bins
/// to those of their parts in `pass.offsets`. The whole block calls it. It starts with a barrier,
/// and another follows the last word.
template <int Rows, class AnyPass, class Count>
__device__ void count_parts(const AnyPass& pass, const Count& count) {
  constexpr int capacity = Rows * block_threads;
  __shared__ BinCounts counts;
  counts[threadIdx.x] = 0;
  __syncthreads();

  typename AnyPass::Tiles tiles(pass, /*backwards=*/false);
  for (Tile tile = tiles.next(pass, capacity); tile.size != 0;) {
    Word words[Rows];
    tile.load(pass.input, words);
    const Tile next = tiles.next(pass, capacity);
    tile.for_each_row<Rows>([&](int row) { count(words[row], counts); });

    if (next.first_part != tile.first_part) {
      __syncthreads();
      const Word in_bin = counts[threadIdx.x];
      if (in_bin != 0) atomicAdd(&pass.offsets[pass.part(tile, threadIdx.x)], in_bin);
      counts[threadIdx.x] = 0;
      __syncthreads();
    }
    tile = next;
  }
}

/// Counts the items of each of the pass's parts.
template <class AnyPass>
__global__ void __launch_bounds__(block_threads) count_for_one_pass(AnyPass pass) {
  // These rows fit 32 registers, so that a multiprocessor holds two blocks.
  constexpr int rows = 12;
  // One counter for a bin is enough: from Ampere on, lanes that add 1 to it are merged into one.
  count_parts<rows>(
      pass, [&](Word word, BinCounts& counts) { atomicAdd(&counts[word >> pass.shift], 1); });
}

/// Counts the first pass's parts, and also the clusters, which are the second pass's parts. That
/// saves reading all the items once. A block has counters for only `share` clusters, so each row of
/// the grid reads all the keys and counts its own share. The rows run side by side, and so all but
/// the first to want a tile find it in the L2 cache.
static __global__ void __launch_bounds__(block_threads, 1)
    count_for_both_passes(KeyPass pass, Words<Device> cluster_sizes, Word share) {
  // The counters leave room for only one block, which must keep as many loads in flight as two.
  constexpr int rows = 24;
  extern __shared__ Word sizes[];
  const Word first_cluster = blockIdx.y * share;
  for (Word i = threadIdx.x; i < share; i += block_threads) sizes[i] = 0;

  count_parts<rows>(pass, [&](Word key, BinCounts& counts) {
    if (key - first_cluster >= share) return;  // An earlier cluster wraps round to a huge number.
    atomicAdd(&sizes[key - first_cluster], 1);
    atomicAdd(&counts[key >> pass.shift], 1);
  });

  for (Word i = threadIdx.x; i < share; i += block_threads) {
    if (sizes[i] != 0) atomicAdd(&cluster_sizes[first_cluster + i], sizes[i]);
  }
}

}  // namespace warpgauge::cluster_group
