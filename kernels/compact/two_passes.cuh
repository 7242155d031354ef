#pragma once

// Compaction of a small input, whose time is all latency. The first kernel packs each tile by
// itself, and the second closes the gaps. No block waits for another, and nothing must be cleared.

#include <cstdint>

#include "block/early_start.cuh"
#include "block/scan.cuh"
#include "compact/predicate.cuh"
#include "warpgauge/kernels/compact.hpp"

namespace warpgauge::compact::two_passes {

inline constexpr int threads = 512;
inline constexpr int rows = 2;
inline constexpr int tile_size = threads * rows;

/// Packs each tile's points that stay at the start of that tile in the outputs, and gives each
/// tile a count of its own.
static __global__ void __launch_bounds__(threads) pack_tiles(Io<Device> io, float threshold) {
  __shared__ int warp_totals[threads / block::warp_size];
  block::let_next_kernel_start();
  const int first = static_cast<int>(blockIdx.x) * tile_size;
  const auto point = [&](int row) {
    return first + (block::warp() * rows + row) * block::warp_size + block::lane();
  };
  float3 held[rows] = {};
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const int i = point(row);
    if (i < io.x.size()) held[row] = {io.x[i], io.y[i], io.z[i]};
  }

  unsigned staying[rows];
  int in_warp = 0;
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const auto [x, y, z] = held[row];
    staying[row] =
        __ballot_sync(block::all_lanes, point(row) < io.x.size() && stays(x, y, z, threshold));
    in_warp += __popc(staying[row]);
  }

  auto [place, kept] = block::scan_warps(in_warp, warp_totals);
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const int slot = first + place + block::rank_in(staying[row]);
    place += __popc(staying[row]);
    if ((staying[row] >> block::lane() & 1) == 0) continue;
    io.kept_x[slot] = held[row].x;
    io.kept_y[slot] = held[row].y;
    io.kept_z[slot] = held[row].z;
  }
  if (threadIdx.x == 0) io.count[blockIdx.x] = kept;
}

/// Moves each tile's points from the outputs of `packed` to their places in those of `io`.
static __global__ void __launch_bounds__(threads) join_tiles(Io<Device> packed, Io<Device> io) {
  __shared__ int warp_totals[threads / block::warp_size];
  block::wait_for_earlier_kernels();
  const int first = static_cast<int>(blockIdx.x) * tile_size;
  const auto slot = [](int row) { return row * threads + static_cast<int>(threadIdx.x); };
  const auto kept = static_cast<int>(packed.count[blockIdx.x]);
  int earlier = 0;
#pragma unroll 1
  for (unsigned tile = threadIdx.x; tile < blockIdx.x; tile += threads) {
    earlier += static_cast<int>(packed.count[tile]);
  }
  float3 held[rows] = {};
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const int i = first + slot(row);
    if (slot(row) < kept) held[row] = {packed.kept_x[i], packed.kept_y[i], packed.kept_z[i]};
  }

  const int offset = block::scan_warps(block::warp_sum(earlier), warp_totals).total;
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    if (slot(row) >= kept) continue;
    io.kept_x[offset + slot(row)] = held[row].x;
    io.kept_y[offset + slot(row)] = held[row].y;
    io.kept_z[offset + slot(row)] = held[row].z;
  }
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) io.count[0] = offset + kept;
}

inline void run(Io<Device> io, float threshold, Context<Device>& context) {
  const Grid grid{blocks_for(io.x.size(), tile_size), threads};
  if (grid.blocks.x == 1) return launch(pack_tiles, grid, context, io, threshold);
  const std::int64_t tiles = grid.blocks.x;
  Io<Device> packed = io;
  packed.kept_x = context.scratch<float>(tiles * tile_size);
  packed.kept_y = context.scratch<float>(tiles * tile_size);
  packed.kept_z = context.scratch<float>(tiles * tile_size);
  packed.count = context.scratch<std::int64_t>(tiles);
  launch(pack_tiles, grid, context, packed, threshold);
  launch(join_tiles, block::starting_early(grid, context), context, packed, io);
}

}  // namespace warpgauge::compact::two_passes
