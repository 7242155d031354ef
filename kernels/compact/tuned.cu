// Compaction in one pass: each point is read once, and written once if it stays.
//
// A block cannot write a tile until it knows how many points stay in all earlier tiles, and memory
// would idle while it waited. So each block takes one tile after another and holds two at a time:
// the newer in registers, and the older packed in shared memory. It publishes a tile's count at
// once, but asks for the earlier tiles' counts only after loading its next tile, when they are in.
//
// That does not repay its start on a small input, which takes two_passes.cuh.

#include <algorithm>
#include <cstdint>

#include "block/alignment.hpp"
#include "block/cache.cuh"
#include "block/look_back.cuh"
#include "block/scan.cuh"
#include "compact/predicate.cuh"
#include "compact/two_passes.cuh"
#include "warpgauge/kernels/compact.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::compact {
namespace {

using block::lane;
using block::Loads;
using block::warp_size;

constexpr int threads = 512;
constexpr int blocks_per_multiprocessor = 2;
constexpr int quad = 4;  // One 16-byte load serves four neighbouring points.
constexpr int rows = 2;  // A row is one quad in each lane of a warp.
constexpr int row_size = quad * warp_size;
constexpr int tile_size = threads * rows * quad;
constexpr int no_tile = -1;
constexpr int first_points = 1 << 18;  // Memory delivers about this many during a launch.

using Slots = View<block::LookBack::Slot, Device>;

/// A thread's points of one tile.
struct ThreadPoints {
  float x[rows][quad], y[rows][quad], z[rows][quad];
};

/// The points of one tile that stay, side by side.
struct PackedTile {
  float x[tile_size], y[tile_size], z[tile_size];
};

struct Tiles {
  int count;
  bool aligned;     // The inputs allow 16-byte loads.
  bool prefetches;  // In mapped memory, a prefetch could cross PCIe a second time.
  int* next_tile;   // This counter hands the tiles out in order, as the look-back needs.
  block::LookBack look_back;

  __device__ int take() const { return atomicAdd(next_tile, 1); }
};

/// Where this thread's first quad lies within a tile.
__device__ int first_own_point() { return block::warp() * rows * row_size + lane() * quad; }

__device__ int points_in(int tile, const Io<Device>& io) {
  return static_cast<int>(
      min(io.x.size() - std::int64_t{tile} * tile_size, std::int64_t{tile_size}));
}

template <Loads Kind>
__device__ void load_axis(const float* tile, bool by_quads, int points, float (&held)[rows][quad]) {
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const int at = first_own_point() + row * row_size;
    if (by_quads) {
      const auto* from = reinterpret_cast<const float4*>(tile + at);
      const float4 four = Kind == Loads::streaming ? __ldcs(from) : __ldg(from);
      held[row][0] = four.x;
      held[row][1] = four.y;
      held[row][2] = four.z;
      held[row][3] = four.w;
    } else {
#pragma unroll
      for (int i = 0; i < quad; ++i) held[row][i] = at + i < points ? __ldg(tile + at + i) : 0;
    }
  }
}

template <Loads Kind>
__device__ void load(const Io<Device>& io, int tile, bool aligned, ThreadPoints& held) {
  const std::int64_t first = std::int64_t{tile} * tile_size;
  const int points = points_in(tile, io);
  const auto load_all = [&](bool by_quads) {
    load_axis<Kind>(io.x.data() + first, by_quads, points, held.x);
    load_axis<Kind>(io.y.data() + first, by_quads, points, held.y);
    load_axis<Kind>(io.z.data() + first, by_quads, points, held.z);
  };
  // A single branch around all the loads lets them all be in flight at once.
  if (aligned && points == tile_size) {
    load_all(true);
  } else {
    load_all(false);
  }
}

/// Keeps memory busy during a store. Fetching more of the tile is slower.
template <Loads Kind>
__device__ void prefetch(const Io<Device>& io, int tile) {
  const std::int64_t first = std::int64_t{tile} * tile_size;
  block::prefetch<Kind>(&io.x[first], points_in(tile, io));
  if (Kind == Loads::streaming) block::prefetch<Kind>(&io.y[first], points_in(tile, io));
}

/// A bit for each of the thread's points that stays.
__device__ unsigned select(const ThreadPoints& held, float threshold, int points) {
  unsigned staying = 0;
#pragma unroll
  for (int row = 0; row < rows; ++row) {
#pragma unroll
    for (int i = 0; i < quad; ++i) {
      const bool exists = row * row_size + i < points - first_own_point();
      if (exists && stays(held.x[row][i], held.y[row][i], held.z[row][i], threshold)) {
        staying |= 1U << (row * quad + i);
      }
    }
  }
  return staying;
}

/// Copies the warp's points that stay to `packed`, in order, starting at slot `place`.
__device__ void pack(const ThreadPoints& held, unsigned staying, int place, PackedTile& packed) {
  // A row keeps at most 128 points, so its count fits a byte and one scan serves all the rows.
  static_assert(rows <= sizeof(unsigned) && row_size < 256);
  const auto byte = [](unsigned word, int row) { return static_cast<int>(word >> 8 * row & 0xff); };
  unsigned counts = 0;
#pragma unroll
  for (int row = 0; row < rows; ++row) counts |= __popc(staying >> row * quad & 0xf) << 8 * row;
  const unsigned through = block::warp_inclusive_sum(counts);
  const unsigned row_totals = __shfl_sync(block::all_lanes, through, warp_size - 1);

#pragma unroll
  for (int row = 0; row < rows; ++row) {
    int slot = place + byte(through - counts, row);
    place += byte(row_totals, row);
#pragma unroll
    for (int i = 0; i < quad; ++i) {
      if ((staying >> (row * quad + i) & 1) == 0) continue;
      packed.x[slot] = held.x[row][i];
      packed.y[slot] = held.y[row][i];
      packed.z[slot] = held.z[row][i];
      ++slot;
    }
  }
}

/// Finds where the packed tile goes, and writes it there.
__device__ void store(const PackedTile& packed, int tile, int kept, const Tiles& tiles,
                      const Io<Device>& io) {
  __shared__ std::int64_t kept_before;
  if (block::warp() == 0) {
    const std::int64_t sum = tiles.look_back.sum_before(tile, kept);
    if (lane() == 0) kept_before = sum;
  }
  __syncthreads();

  const std::int64_t offset = kept_before;
  float* const x = io.kept_x.data() + offset;
  float* const y = io.kept_y.data() + offset;
  float* const z = io.kept_z.data() + offset;
  // The loop starts at the cache line that `offset` lies in, so each warp writes one whole line.
  const int lead_in = static_cast<int>(offset & (warp_size - 1));
#pragma unroll 4
  for (int slot = static_cast<int>(threadIdx.x) - lead_in; slot < kept; slot += threads) {
    if (slot < 0) continue;
    block::store_streaming(x[slot], packed.x[slot]);
    block::store_streaming(y[slot], packed.y[slot]);
    block::store_streaming(z[slot], packed.z[slot]);
  }
  if (tile == tiles.count - 1 && threadIdx.x == 0) io.count[0] = offset + kept;
}

template <Loads Kind>
__global__ void __launch_bounds__(threads, blocks_per_multiprocessor)
    compact_tiles(Io<Device> io, float threshold, Tiles tiles) {
  extern __shared__ PackedTile packed[];
  __shared__ int warp_totals[threads / warp_size];
  __shared__ int taken_tile;
  // Warp 0 looks back, which should not wait for the next tile's number.
  const bool is_leader = threadIdx.x == warp_size;

  // Memory would idle while the blocks wait for their tiles' numbers. Some block will take this
  // tile, and `clear_slots` has asked for the very first ones.
  const auto early_tile = static_cast<int>(blockIdx.x);
  if (threadIdx.x == 0 && tiles.prefetches && early_tile >= first_points / tile_size) {
    block::prefetch<Kind>(&io.x[std::int64_t{early_tile} * tile_size], points_in(early_tile, io));
  }
  if (is_leader) taken_tile = tiles.take();
  __syncthreads();
  int older = no_tile;
  int older_kept = 0;
  for (int tile = taken_tile; tile < tiles.count; tile = taken_tile) {
    ThreadPoints held;
    load<Kind>(io, tile, tiles.aligned, held);
    const unsigned staying = select(held, threshold, points_in(tile, io));
    const int next = is_leader ? tiles.take() : 0;
    const auto [place, kept] = block::scan_warps(block::warp_sum(__popc(staying)), warp_totals);
    if (is_leader) {
      tiles.look_back.publish(tile, kept);
      if (tiles.prefetches && next < tiles.count) prefetch<Kind>(io, next);
    }

    if (older != no_tile) {
      store(*packed, older, older_kept, tiles, io);
      __syncthreads();
    }
    pack(held, staying, place, *packed);
    older = tile;
    older_kept = kept;
    if (is_leader) taken_tile = next;
    __syncthreads();
  }
  if (older != no_tile) store(*packed, older, older_kept, tiles, io);
}

constexpr int points_per_warp = 1024;

/// It also starts to fetch the first points, or memory would idle until `compact_tiles` is running.
template <Loads Kind>
__global__ void clear_slots(Slots slots, Io<Device> io, bool prefetches) {
  const std::int64_t first = thread_item() / warp_size * points_per_warp;
  if (prefetches && lane() == 0 && first < first_points) {
    block::prefetch<Kind>(&io.x[first], points_per_warp);
    block::prefetch<Kind>(&io.y[first], points_per_warp);
    block::prefetch<Kind>(&io.z[first], points_per_warp);
  }
  if (thread_item() < slots.size()) slots[thread_item()] = {};
}

template <Loads Kind>
void in_one_pass(Io<Device> io, float threshold, Context<Device>& context) {
  const int count = static_cast<int>(blocks_for(io.x.size(), tile_size));
  // These are the look-back's slots and then the tile counter.
  const Slots slots = context.scratch<block::LookBack::Slot>(count + 1);
  const Tiles tiles{.count = count,
                    .aligned = block::is_aligned_for<float4>(io.x.data()) &&
                               block::is_aligned_for<float4>(io.y.data()) &&
                               block::is_aligned_for<float4>(io.z.data()),
                    .prefetches = memory_type(io.x.data()) == cudaMemoryTypeDevice,
                    .next_tile = reinterpret_cast<int*>(&slots[count]),
                    .look_back = block::LookBack(slots.data())};
  const int clearing_threads = std::max(count + 1, first_points / points_per_warp * warp_size);
  launch(clear_slots<Kind>, thread_per_item(clearing_threads), context, slots, io,
         tiles.prefetches);

  const int resident = resident_blocks(compact_tiles<Kind>, threads, sizeof(PackedTile), context);
  const Grid grid{static_cast<unsigned>(std::min(count, resident)), threads, sizeof(PackedTile)};
  launch(compact_tiles<Kind>, grid, context, io, threshold, tiles);
}

}  // namespace

void tuned(Io<Device> io, const Params& params, Context<Device>& context) {
  constexpr std::int64_t most_for_two_passes = 1 << 19;
  static_assert(first_points <= most_for_two_passes);
  if (io.x.empty()) {
    clear(io.count, context);
  } else if (io.x.size() <= most_for_two_passes) {
    two_passes::run(io, params.threshold, context);
  } else if (3 * io.x.bytes() <= 2 * context.gpu().l2_bytes) {
    // Streaming loads leave the L2 cache to the outputs, which pays while it can hold half of them.
    in_one_pass<Loads::streaming>(io, params.threshold, context);
  } else {
    in_one_pass<Loads::plain>(io, params.threshold, context);
  }
}

}  // namespace warpgauge::compact
