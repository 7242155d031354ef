#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "block/scan.cuh"
#include "cluster_sum/batches.cuh"
#include "cluster_sum/bins.cuh"
#include "clusters/partition.hpp"
#include "math/instructions.cuh"

// Sums for clusters that fall into a modest number of parts, each of which fits the bins.
//
// A true partition must count the parts before it can move an item, and so reads the keys twice.
// Here each tile of the items is only sorted by part within itself, which needs no count. A part is
// then one short segment in every tile. An item's place tells its part, so 16 bits of its key are
// enough. Each item costs 20 bytes of traffic in all, where a partition would take 28.

namespace warpgauge::cluster_sum {

struct Tiles {
  static constexpr int threads = 512;
  static constexpr int rows = 16;
  static constexpr int capacity = threads * rows;
  static constexpr int bytes = capacity * (sizeof(Word) + sizeof(std::uint16_t));
  /// With more parts than this, the segments are too short to be read efficiently.
  static constexpr int most_parts = 128;
  /// What a lane of the second kernel loads at once. This is also the unit of `work`.
  static constexpr int items_per_lane = 16;

  /// Where one part's items are within one tile.
  struct alignas(4) Segment {
    std::uint16_t first;
    std::uint16_t end;
  };

  int count;
  int parts;
  int shift;  // an item's part is `key >> shift`, and its bin is the rest of its key
  View<std::uint16_t, Device> bins;
  clusters::Words<Device> values;
  View<Segment, Device> segments;  // those of part 0 in every tile, then those of part 1, and so on
  clusters::Words<Device> work;    // that of each segment, and once scanned, that of all before it
};

/// A thread's items of a tile of `size` items. Thread t holds items t, t + 512, and so on.
template <bool Full>
struct TileItems {
  Word keys[Tiles::rows];
  Word values[Tiles::rows];
  int size;

  __device__ TileItems(const Word* all_keys, const Word* all_values, int tile_size)
      : size(tile_size) {
#pragma unroll
    for (int row = 0; row < Tiles::rows; ++row) keys[row] = has(row) ? all_keys[item(row)] : 0;
#pragma unroll
    for (int row = 0; row < Tiles::rows; ++row) values[row] = has(row) ? all_values[item(row)] : 0;
  }

  __device__ static int item(int row) {
    return row * Tiles::threads + static_cast<int>(threadIdx.x);
  }
  __device__ bool has(int row) const { return Full || item(row) < size; }
};

/// If all of a tile's keys lie from `lowest` to `highest`, as sorted ones do, and bins for those
/// fit its shared memory, this adds the items to the totals and returns true.
template <class Sum>
__device__ bool add_narrow_tile(const TileItems<true>& own, Word lowest, Word highest, void* memory,
                                Totals<Sum> totals) {
  constexpr Word most_slots = Tiles::bytes / Bins<Sum>::bytes_per_slot - block::warp_size;
  if (highest - lowest >= most_slots) return false;
  bool inside = true;
#pragma unroll
  for (const Word key : own.keys) inside &= key - lowest <= highest - lowest;
  if (!__syncthreads_and(inside)) return false;

  const auto span = static_cast<int>(highest - lowest + 1);
  const Word replicas = min(most_slots / span, block::warp_size);
  Bins<Sum> bins(static_cast<double*>(memory),
                 {.bins = span, .replica_bits = highest_bit(replicas)}, totals.from(lowest));
  bins.clear();
  __syncthreads();
#pragma unroll
  for (int row = 0; row < Tiles::rows; row += 2) {
    bins.add({own.keys[row] - lowest, own.keys[row + 1] - lowest},
             {own.values[row], own.values[row + 1]});
  }
  bins.flush();
  return true;
}

/// Sorts the items by part into shared memory, and leaves each cursor at the end of its items. A
/// part has 2^replica_bits cursors, so that a warp's atomics do not queue at one.
template <bool Full>
__device__ void sort_tile(const TileItems<Full>& own, int shift, int replica_bits, Word* cursors,
                          std::uint16_t* sorted_bins, Word* sorted_values) {
  __shared__ Word warp_totals[Tiles::threads / block::warp_size];
  Word* replica = cursors + (threadIdx.x & ((1U << replica_bits) - 1));
  const auto advance = [&](Word key) {
    return atomicAdd(&replica[key >> shift << replica_bits], 1);
  };
#pragma unroll
  for (int row = 0; row < Tiles::rows; ++row) {
    if (own.has(row)) advance(own.keys[row]);
  }
  __syncthreads();
  cursors[threadIdx.x] = block::scan_threads(cursors[threadIdx.x], warp_totals).before;
  __syncthreads();

  // The last tile's padding stays where it is, after all the segments.
#pragma unroll
  for (int row = 0; row < Tiles::rows; ++row) {
    const Word place = own.has(row) ? advance(own.keys[row]) : own.item(row);
    sorted_bins[place] = static_cast<std::uint16_t>(own.keys[row] & ((1U << shift) - 1));
    sorted_values[place] = own.values[row];
  }
  __syncthreads();
}

/// The whole block copies one of a tile's arrays, 16 bytes at a time.
template <class T>
__device__ void copy_tile(T* to, const T* from) {
  constexpr int vectors = Tiles::capacity * sizeof(T) / sizeof(uint4);
#pragma unroll
  for (int first = 0; first < vectors; first += Tiles::threads) {
    reinterpret_cast<uint4*>(to)[first + threadIdx.x] =
        reinterpret_cast<const uint4*>(from)[first + threadIdx.x];
  }
}

template <class Sum>
__global__ void __launch_bounds__(Tiles::threads, 2)
    sort_tiles(Items<Device> items, Tiles tiles, int replica_bits, Totals<Sum> totals) {
  extern __shared__ uint4 sorted[];
  __shared__ Word cursors[Tiles::threads];
  auto* values = reinterpret_cast<Word*>(sorted);
  auto* bins = reinterpret_cast<std::uint16_t*>(values + Tiles::capacity);
  const std::int64_t first = std::int64_t{blockIdx.x} * Tiles::capacity;
  const auto size = static_cast<int>(min(items.size() - first, std::int64_t{Tiles::capacity}));
  const Word* keys = &items.keys[first];
  cursors[threadIdx.x] = 0;
  __syncthreads();
  bool added = false;  // Then the tile's segments stay empty.
  if (size == Tiles::capacity) {
    const TileItems<true> own(keys, &items.values[first], size);
    added = add_narrow_tile(own, keys[0], keys[size - 1], sorted, totals);
    if (!added) sort_tile(own, tiles.shift, replica_bits, cursors, bins, values);
  } else {
    const TileItems<false> own(keys, &items.values[first], size);
    sort_tile(own, tiles.shift, replica_bits, cursors, bins, values);
  }

  if (const int part = static_cast<int>(threadIdx.x); part < tiles.parts) {
    const Word start = part == 0 ? 0 : cursors[(part << replica_bits) - 1];
    const Word end = cursors[((part + 1) << replica_bits) - 1];
    const int segment = part * tiles.count + static_cast<int>(blockIdx.x);
    tiles.segments[segment] = {static_cast<std::uint16_t>(start), static_cast<std::uint16_t>(end)};
    // Even an empty segment takes some time.
    tiles.work[segment] = (end - start) / Tiles::items_per_lane + 2;
  }
  if (added) return;
  copy_tile(&tiles.values[first], values);
  copy_tile(&tiles.bins[first], bins);
}

/// The first segment of one of `shares` runs that hold nearly equal work. The whole warp calls it,
/// and each step of the search cuts the segments into 32 pieces.
__device__ inline int first_segment(const Tiles& tiles, std::int64_t share, std::int64_t shares) {
  int low = 0;
  int high = tiles.parts * tiles.count;
  const std::int64_t work_before = tiles.work[high] * share / shares;
  while (low < high) {
    const int step = (high - low + block::warp_size - 1) / block::warp_size;
    const int probe = low + block::lane() * step;
    const int too_early =
        __popc(__ballot_sync(block::all_lanes, probe < high && tiles.work[probe] < work_before));
    if (too_early == 0) break;
    high = min(high, low + too_early * step);
    low += (too_early - 1) * step + 1;
  }
  return low;
}

/// How many threads read one segment together, in the run from `first` to `end`. They should load
/// a typical segment at once. But with sorted keys a few segments are full and the rest empty, so
/// a full one must not take much longer than all the others of its team.
__device__ inline int team_size_for(const Tiles& tiles, int first, int end) {
  constexpr int least = 8;  // Fewer would not read a whole line of the cache.
  constexpr int full = Tiles::capacity / Tiles::items_per_lane;
  const int segments = end - first;
  const auto typical = static_cast<int>((tiles.work[end] - tiles.work[first]) / segments);
  const auto segments_per_team = [&](int size) { return segments * size / bin_threads + 1; };
  int size = least;
  while (2 * size <= typical || full / size > 2 * segments_per_team(size)) size *= 2;
  return size;
}

/// Each team of the warp adds its own segment, which may be empty. A lane loads four neighbouring
/// items at once from an aligned place, and drops those that belong to other segments.
template <class Sum>
__device__ void add_segments(Bins<Sum>& bins, const Tiles& tiles, int tile, Tiles::Segment segment,
                             int team_size) {
  constexpr int quad = 4;
  constexpr int rows = Tiles::items_per_lane / quad;
  const int row_length = team_size * quad;
  const std::int64_t tile_start = std::int64_t{tile} * Tiles::capacity;
  const auto any_inside = [&](int i) { return __any_sync(block::all_lanes, i < segment.end); };

  int first = segment.first / quad * quad + static_cast<int>(threadIdx.x & (team_size - 1)) * quad;
  for (; any_inside(first); first += rows * row_length) {
    uint2 packed_bins[rows] = {};
    uint4 values[rows] = {};
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const int i = first + row * row_length;
      if (i >= segment.end) continue;
      packed_bins[row] = *reinterpret_cast<const uint2*>(&tiles.bins[tile_start + i]);
      values[row] = *reinterpret_cast<const uint4*>(&tiles.values[tile_start + i]);
    }
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const int i = first + row * row_length;
      if (!any_inside(i)) break;
      const uint2 packed = packed_bins[row];
      Word own_bins[quad] = {packed.x & 0xffff, packed.x >> 16, packed.y & 0xffff, packed.y >> 16};
#pragma unroll
      for (int j = 0; j < quad; ++j) {
        if (i + j < segment.first || i + j >= segment.end) own_bins[j] = no_key;
      }
      bins.add(own_bins, {values[row].x, values[row].y, values[row].z, values[row].w});
    }
  }
}

/// The blocks take equal shares of the work and not whole parts, which skewed keys would make
/// unequal.
template <class Sum>
__global__ void __launch_bounds__(bin_threads) sum_segments(Tiles tiles, Totals<Sum> totals) {
  extern __shared__ double memory[];
  const BinLayout layout{.bins = 1 << tiles.shift, .replica_bits = 0};
  const int share_end = first_segment(tiles, blockIdx.x + 1, gridDim.x);
  for (int first = first_segment(tiles, blockIdx.x, gridDim.x); first < share_end;) {
    const int part = first / tiles.count;
    const int end = min(share_end, (part + 1) * tiles.count);
    const auto segment_at = [&](int i) { return i < end ? tiles.segments[i] : Tiles::Segment{}; };
    const int team_size = team_size_for(tiles, first, end);
    const int teams = bin_threads / team_size;
    Bins<Sum> bins(memory, layout, totals.from(part * layout.bins));
    bins.clear();
    __syncthreads();

    int own = first + static_cast<int>(threadIdx.x) / team_size;
    for (Tiles::Segment next = segment_at(own); __any_sync(block::all_lanes, own < end);
         own += teams) {
      const Tiles::Segment segment = next;
      next = segment_at(own + teams);
      add_segments(bins, tiles, own - part * tiles.count, segment, team_size);
    }
    bins.flush();
    __syncthreads();
    first = end;
  }
}

/// `shift` is at most 16, and leaves at most `Tiles::most_parts` parts.
template <class Sum>
void in_tiles(Items<Device> items, Totals<Sum> totals, int shift, Context<Device>& context) {
  const std::int64_t count = ceil_div(items.size(), Tiles::capacity);
  const std::int64_t parts = clusters::parts_for(totals.counts.size(), shift);
  const Tiles tiles{.count = static_cast<int>(count),
                    .parts = static_cast<int>(parts),
                    .shift = shift,
                    .bins = context.scratch<std::uint16_t>(count * Tiles::capacity),
                    .values = context.scratch<Word>(count * Tiles::capacity),
                    .segments = context.scratch<Tiles::Segment>(parts * count),
                    .work = context.scratch<Word>(parts * count + 1)};
  const clusters::Counters work(tiles.work, context);
  const int replica_bits =
      floor_log2(std::min<std::int64_t>(Tiles::threads / parts, block::warp_size));
  launch(sort_tiles<Sum>, {static_cast<unsigned>(count), Tiles::threads, Tiles::bytes}, context,
         items, tiles, replica_bits, totals);
  work.scan_from(0, context);
  const BinLayout layout{.bins = 1 << shift, .replica_bits = 0};
  launch(sum_segments<Sum>, grid_for<Bins<Sum>>(context.gpu().multiprocessors, layout), context,
         tiles, totals);
}

}  // namespace warpgauge::cluster_sum
