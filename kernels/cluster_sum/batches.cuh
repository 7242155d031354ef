#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cluster_sum/bin_layout.cuh"
#include "cluster_sum/totals.cuh"

// How a block streams a run of the items into bins of any kind: Bins, NarrowBins or ExactBins.

namespace warpgauge::cluster_sum {

using clusters::Word;

inline constexpr int bin_threads = 1024;
inline constexpr Word no_key = 1U << 31;

/// A long batch keeps enough loads in flight for a long run. A short one is finished sooner.
inline constexpr int long_rows = 8;
inline constexpr int short_rows = 4;

/// A block of `bin_threads` for each of `blocks`, with shared memory for the bins.
template <class AnyBins>
Grid grid_for(dim3 blocks, BinLayout layout) {
  constexpr std::int64_t alignment = sizeof(Word);
  const std::int64_t bytes = std::int64_t{layout.slots_and_spares()} * AnyBins::bytes_per_slot;
  return {blocks, bin_threads, static_cast<std::size_t>(ceil_div(bytes, alignment) * alignment)};
}

/// How many blocks should share the items, if each of `slices` needs as many.
inline unsigned shares_for(std::int64_t n, unsigned slices, const Context<Device>& context) {
  constexpr std::int64_t least_items_per_block = short_rows * bin_threads;
  return std::max(
      1U, std::min(context.gpu().multiprocessors / slices, blocks_for(n, least_items_per_block)));
}

/// One of `shares` nearly equal runs of the items. Each starts on a line of the cache.
__device__ inline Range share_of(std::int64_t n, int share, int shares) {
  const std::int64_t length = ceil_div(ceil_div(n, shares), block::warp_size) * block::warp_size;
  const std::int64_t first = min(n, share * length);
  return {first, min(length, n - first)};
}

/// A thread's items among the first `block_items` of a range. Past its end they have `no_key`.
template <int Rows>
struct Batch {
  static constexpr int rows = Rows;
  static constexpr int block_items = rows * bin_threads;

  Word keys[rows];
  Word values[rows];

  __device__ Batch(const Items<Device>& items, Range range) {
    const std::int64_t first = range.first + threadIdx.x;
    if (range.count >= block_items) {
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        keys[row] = items.keys[first + row * bin_threads];
        values[row] = items.values[first + row * bin_threads];
      }
      return;
    }
    const int left = static_cast<int>(range.count) - static_cast<int>(threadIdx.x);
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      keys[row] = row * bin_threads < left ? items.keys[first + row * bin_threads] : no_key;
      values[row] = row * bin_threads < left ? items.values[first + row * bin_threads] : 0;
    }
  }
};

/// Which of a range's batches a block takes, if `blocks` take them in turns.
struct Turn {
  unsigned own = 0;
  unsigned blocks = 1;
};

/// Clears the bins, and adds those items of `range` that have one. Bin 0 is for `first_cluster`.
/// The whole block calls it, and it ends with a barrier.
template <int Rows = long_rows, class AnyBins>
__device__ void fill_bins(AnyBins& bins, const Items<Device>& items, Range range,
                          Word first_cluster, Turn turn = {}) {
  const auto skip = [&](unsigned batches) {
    const unsigned skipped = batches * Batch<Rows>::block_items;
    range = {range.first + skipped, range.count - skipped};
  };
  skip(turn.own);
  Batch<Rows> next(items, range);
  bins.clear();
  __syncthreads();
  while (range.count > 0) {
    // The next loads are in flight while this batch is added.
    Batch<Rows> batch = next;
    skip(turn.blocks);
    next = Batch<Rows>(items, range);
#pragma unroll
    for (Word& key : batch.keys) key -= first_cluster;
    bins.add(batch.keys, batch.values);
    // Lanes that have been through a loop of atomics need not rejoin the others by themselves.
    __syncwarp();
  }
  __syncthreads();
}

}  // namespace warpgauge::cluster_sum
