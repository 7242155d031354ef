// Each lane of a vector takes one cell. That needs eight arrays of corners, so the other layouts
// are first seen as, or copied to, such arrays.

#include <algorithm>
#include <cstdint>

#include "cpu/vectors.hpp"
#include "hex_skew/mesh.cuh"

namespace warpgauge::hex_skew {
namespace {

constexpr int tile_size = 64;

/// Room for the corners of a tile's cells.
struct Room {
  Point corners[8][tile_size];

  CornerMesh mesh() const {
    CornerMesh mesh{};
    std::ranges::copy(corners, mesh.corners);
    return mesh;
  }
};

// Each of these gives the `count` cells from `first` on as eight arrays, which may lie in `room`.

CornerMesh tile_of(CornerMesh mesh, std::int64_t first, int /*count*/, Room& /*room*/) {
  for (const Point*& corners : mesh.corners) corners += first;
  return mesh;
}

CornerMesh tile_of(CellMesh mesh, std::int64_t first, int count, Room& room) {
  for (int i = 0; i < count; ++i) {
    for (int corner = 0; corner < 8; ++corner) {
      room.corners[corner][i] = mesh.points[mesh.cells[first + i].point_ids[corner]];
    }
  }
  return room.mesh();
}

/// Within one row of a grid, each corner of the cells already is an array.
CornerMesh tile_of(const GridMesh& mesh, std::int64_t first, int count, Room& room) {
  for (int done = 0; done < count;) {
    const std::int64_t cell = first + done;
    const std::int64_t rows_before = cell / mesh.row_cells;
    const Point* low = mesh.points + cell + rows_before + cell / mesh.layer_cells * mesh.row;
    const Point* high = low + mesh.plane;
    const CornerMesh row{{low, low + 1, low + mesh.row + 1, low + mesh.row,  //
                          high, high + 1, high + mesh.row + 1, high + mesh.row}};
    const std::int64_t row_end = (rows_before + 1) * mesh.nx;
    const auto length = static_cast<int>(std::min(row_end, first + count) - cell);
    if (length == count) return row;
    for (int corner = 0; corner < 8; ++corner) {
      std::copy_n(row.corners[corner], length, &room.corners[corner][done]);
    }
    done += length;
  }
  return room.mesh();
}

template <Metric Kind>
void measure_tile(CornerMesh tile, int count, float* skewness) {
  float quick[tile_size];
  for (int i = 0; i < count; ++i) quick[i] = quick_skew<Kind>(tile[i]);
  std::copy_n(quick, count, skewness);
  if (std::count_if(quick, quick + count, in_doubt<Kind>) == 0) return;
  for (int i = 0; i < count; ++i) {
    if (in_doubt<Kind>(quick[i])) skewness[i] = careful_skew<Kind>(tile, i);
  }
}

}  // namespace

void tuned_on_cpu(Io<Host> io, const Params& params, Context<Host>& /*context*/) {
  // The layout is chosen for each tile, so that the arithmetic is compiled once for all three.
  const std::int64_t n = io.skewness.size();
  cpu::for_each_tile<tile_size>(n, 1 << 11, [&](std::int64_t first, int count) {
    for (const auto& corners : io.corners) cpu::prefetch(corners, first + 2 * tile_size, tile_size);
    cpu::prefetch(io.cells, first + 2 * tile_size, tile_size);
    Room room;
    CornerMesh tile{};
    with_layout(io, params, [&](const auto& mesh) { tile = tile_of(mesh, first, count, room); });
    if (params.metric == Metric::axes) {
      measure_tile<Metric::axes>(tile, count, &io.skewness[first]);
    } else {
      measure_tile<Metric::equiangle>(tile, count, &io.skewness[first]);
    }
  });
}

}  // namespace warpgauge::hex_skew
