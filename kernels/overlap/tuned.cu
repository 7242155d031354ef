// Both workloads. A block loads a tile of pairs in order, and then each thread works on its own
// pair where it lies in shared memory.

#include "overlap/clip.cuh"
#include "overlap/pair_tile.cuh"
#include "overlap/sweep_in_place.cuh"
#include "warpgauge/kernels/overlap.hpp"
#include "warpgauge/kernels/overlap_polygon.hpp"

namespace warpgauge::overlap {
namespace {

// Tiles are small (33 KB at most), so that several share a multiprocessor and some work while
// others load. A sweep's warps finish at different times, so each has a tile of its own to give up.
template <class Size>
using AreaTile = PairTile<Size, Size::is_known ? 128 : 32>;
template <class Size>
using ClipTile = PairTile<Size, Size::is_known ? 128 : 64>;

template <class Size>
__global__ void areas_of_tiles(Io<Device> io, Size size) {
  extern __shared__ Vertex rows[];
  const AreaTile<Size> tile(rows, io.area.size(), size);
  tile.load(io.a.data(), io.b.data());
  if (!tile.has_row()) return;
  io.area[thread_item()] = shared_area_in_place(tile.row(), size);
}

template <class Size>
__global__ void clip_tiles(overlap_polygon::Io<Device> io, Size size) {
  extern __shared__ Vertex rows[];
  const ClipTile<Size> tile(rows, io.area.size(), size);
  tile.load(io.a.data(), io.b.data());
  if (tile.has_row()) {
    const Shared shared = clip_in_place(tile.row(), size);
    io.area[thread_item()] = shared.area;
    io.corners[thread_item()] = shared.corners;
  }
  tile.store(io.polygon.data());
}

}  // namespace

void tuned(Io<Device> io, const Params& params, Context<Device>& context) {
  with_vertex_count(params.vertices, [&]<class Size>(Size size) {
    launch(areas_of_tiles<Size>, AreaTile<Size>::grid(io.area.size(), size), context, io, size);
  });
}

}  // namespace warpgauge::overlap

void warpgauge::overlap_polygon::tuned(Io<Device> io, const Params& params,
                                       Context<Device>& context) {
  using namespace overlap;
  with_vertex_count(params.vertices, [&]<class Size>(Size size) {
    launch(clip_tiles<Size>, ClipTile<Size>::grid(io.area.size(), size), context, io, size);
  });
}
