#pragma once

#include <cstdint>

#include "block/warp.cuh"
#include "clusters/partition.hpp"

// What the two kernels of a partition's pass have in common.

namespace warpgauge::clusters {

/// The number of counters that a block keeps in shared memory.
inline constexpr int counters = most_parts_in_one_pass;

struct Pass : Partition {
  static constexpr int ungrouped = 31;

  /// The earlier passes have ordered the items by `key >> grouped_shift`.
  int grouped_shift = ungrouped;

  /// A part's cursor is its next free place. It is kept in the next part's offset, because the
  /// scatter moves it to the part's end, and that is the value which that offset must have.
  __device__ Word* cursors() const { return offsets.data() + 1; }
};

/// A block's share of the items. Thread t holds items t, t + Threads, and so on: one in each row.
template <int Threads, int Rows>
struct Tile {
  static constexpr int threads = Threads;
  static constexpr int rows = Rows;
  static constexpr int capacity = Threads * Rows;
  static constexpr Word padding = ~Word{0};

  std::int64_t first;
  int size;

  __device__ Tile(std::int64_t n, unsigned number)
      : first(std::int64_t{number} * capacity),
        size(static_cast<int>(min(n - first, std::int64_t{capacity}))) {}

  __device__ static int item(int row) { return row * Threads + static_cast<int>(threadIdx.x); }

  __device__ void load(ConstWords<Device> from, Word (&to)[Rows]) const {
    const Word* own = from.data() + first + threadIdx.x;
    if (size == capacity) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) to[row] = own[row * Threads];
    } else {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        to[row] = item(row) < size ? own[row * Threads] : padding;
      }
    }
  }
};

/// The consecutive parts that have a bin in a tile's shared memory, starting at the lowest part
/// that the tile can hold. The rare item of any other part is a stray, and is placed on its own.
struct Window {
  Word first_part;
  Word bins;
  int shift;

  __device__ Window(const Pass& pass, std::int64_t first_item, Word bin_count)
      : first_part(pass.keys[first_item] >> pass.grouped_shift << pass.grouped_shift >> pass.shift),
        bins(bin_count),
        shift(pass.shift) {}

  /// Strays and padding share a spare bin after the last, which keeps branches out of the loops.
  __device__ Word bin(Word key) const { return min((key >> shift) - first_part, bins); }
};

/// Adds one to `cursors[index]`, and returns what it was before. All of `lanes` call it together.
/// Those with the same index share one atomic, so that a hot cluster's items do not queue.
__device__ inline Word take_place(Word* cursors, Word index, unsigned lanes) {
  const unsigned peers = __match_any_sync(lanes, index);
  const int rank = block::rank_in(peers);
  const Word first = rank == 0 ? atomicAdd(&cursors[index], __popc(peers)) : 0;
  return __shfl_sync(lanes, first, __ffs(peers) - 1) + rank;
}

/// Moves each stray's cursor on by one, and calls `visit(i, place)` with what it was before. It
/// reads the keys again, to keep this rare path small.
template <class AnyTile, class Visit>
__device__ void place_strays(const Pass& pass, const AnyTile& tile, const Window& window,
                             const Visit& visit) {
#pragma unroll 1
  for (int row = 0; row < AnyTile::rows; ++row) {
    const std::int64_t i = tile.first + tile.item(row);
    const bool stray = tile.item(row) < tile.size && window.bin(pass.keys[i]) == window.bins;
    const unsigned strays = __ballot_sync(block::all_lanes, stray);
    if (stray) visit(i, take_place(pass.cursors(), pass.keys[i] >> pass.shift, strays));
  }
}

}  // namespace warpgauge::clusters
