#pragma once

// The kernel for a structured grid. A thread takes a few rows of one column of points and climbs
// through the layers, so that a point is loaded about once and not by each of its eight cells.
// planes.cuh has the arithmetic.

#include <algorithm>
#include <cstdint>

#include "block/cache.cuh"
#include "block/warp.cuh"
#include "hex_skew/mesh.cuh"
#include "hex_skew/planes.cuh"
#include "hex_skew/tiers.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::hex_skew {

using Skewness = View<float, Device>;

inline constexpr int climb_warps = 4;
inline constexpr int climb_threads = climb_warps * block::warp_size;
/// A cell needs the next lane's points, so a warp's last lane has no cells. The next warp has them.
inline constexpr int columns_per_warp = block::warp_size - 1;

/// A thread repeats one row of its neighbour's, and one plane of the climb below. `axes` is bound
/// by memory. It gains from many threads, and from short climbs, whose repeated planes are still in
/// the L2 cache. `equiangle` is bound by arithmetic, and gains from repeating less.
template <Metric Kind>
struct ClimbShape {
  static constexpr int rows = Kind == Metric::axes ? 2 : 4;
  static constexpr int resident_blocks = Kind == Metric::axes ? 8 : 4;
  static constexpr int tallest = Kind == Metric::axes ? 8 : 48;
  /// A thread for each cell is faster if under this share of the threads' rows would have cells.
  static constexpr double least_fill = Kind == Metric::axes ? 0.66 : 0.5;
  /// It is also faster on fewer cells than this, where a climb would leave most of the GPU idle.
  static constexpr int least_cells = Kind == Metric::axes ? 0 : 3 << 16;
};

/// How the grid is shared out. Rows are grouped in bands, and the bands' columns are numbered in
/// one sequence, so that warps are full whatever the length of a row.
struct Climb {
  unsigned columns;  // in all bands together
  int blocks_per_tier;
  Tiers tiers;
  Divisor by_blocks_per_tier, by_row;
};

/// A warp's points start anywhere in a line of the L2 cache, and the next warp wants the rest of
/// that line, so this asks for all of it. The clobber keeps the load ahead of the thread's stores:
/// otherwise the compiler may move it down to where it is used, a whole layer later.
__device__ inline float load_early(const float& value) {
  float loaded = 0;
  asm volatile("ld.global.L2::128B.f32 %0, [%1];"
               : "=f"(loaded)
               : "l"(__cvta_generic_to_global(&value))
               : "memory");
  return loaded;
}

/// Hands out a thread's corners plane by plane, and loads each plane while the one below it is
/// worked on.
template <Metric Kind>
class Column {
  static constexpr int rows = ClimbShape<Kind>::rows;

 public:
  __device__ Column(const Point* first, const GridMesh& mesh)
      : first_(first), row_(mesh.row), plane_(mesh.plane) {
    load();
  }

  __device__ Corners<rows> next(bool is_top) {
    Corners<rows> corners;
#pragma unroll
    for (int r = 0; r <= rows; ++r) {
      corners.own[r] = ahead_[r];
      corners.next[r] = of_next_lane(ahead_[r]);
    }
    if constexpr (Kind == Metric::axes) {
      // Loading the top plane twice costs less than a branch.
      first_ += is_top ? 0 : plane_;
      load();
    } else {
      // Registers are short here, and only a branch keeps the loads ahead of the arithmetic.
      first_ += plane_;
      if (!is_top) load();
    }
    return corners;
  }

 private:
  __device__ void load() {
    const Point* point = first_;
#pragma unroll
    for (int r = 0; r <= rows; ++r) {
      ahead_[r] = {load_early(point->x), load_early(point->y), load_early(point->z)};
      point += row_;
    }
  }

  const Point* first_;
  unsigned row_, plane_;  // unsigned, so that adding one to a pointer takes one instruction
  Point ahead_[rows + 1];
};

template <Metric Kind>
__global__ void __launch_bounds__(climb_threads, ClimbShape<Kind>::resident_blocks)
    climb_columns(GridMesh mesh, Climb climb, Skewness skewness) {
  constexpr int rows = ClimbShape<Kind>::rows;

  // Find this thread's first point (i, j, k). Spare lanes take the last column, which has no cells.
  const auto tier = static_cast<int>(blockIdx.x / climb.by_blocks_per_tier);
  const unsigned warp = (blockIdx.x - tier * climb.blocks_per_tier) * climb_warps + block::warp();
  if (warp * columns_per_warp >= climb.columns) return;
  const unsigned column = min(warp * columns_per_warp + block::lane(), climb.columns - 1);
  const auto band = static_cast<int>(column / climb.by_row);
  const int i = static_cast<int>(column) - band * mesh.row;
  const int j = min(band * rows, mesh.ny - rows);  // the last band moves back into the grid
  const std::int64_t k = climb.tiers[tier].first;
  const int height = climb.tiers[tier].count;
  Column<Kind> points(mesh.points + k * mesh.plane + (j * mesh.row + i), mesh);

  // Count the cells that it writes in each row. The grid's last layer may be partly filled.
  const unsigned nx = mesh.nx;
  const unsigned layer = nx * mesh.ny;
  const std::int64_t first_cell = k * layer + (j * nx + i);
  const std::int64_t top_cell = first_cell + std::int64_t{height - 1} * layer;
  const bool has_cells = block::lane() < columns_per_warp && i < mesh.nx;
  int owned[rows];
#pragma unroll
  for (int r = 0; r < rows; ++r) {
    const int missing = top_cell + r * nx < skewness.size() ? 0 : 1;
    owned[r] = has_cells && j + r >= band * rows ? height - missing : 0;
  }

  Plane<Kind, rows> below(points.next(false));
  float* results = skewness.data() + first_cell;
  std::uint32_t worst = 0;  // the bits of the largest result
  int climbed = 0;
  const auto climb_one_layer = [&] {
    const Plane<Kind, rows> above(points.next(climbed + 1 == height));
    float skews[rows];
    below.cells_up_to(above, skews);
    below = above;
    float* result = results;
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      if (climbed < owned[r]) block::store_streaming(*result, skews[r]);
      if (climbed < owned[r]) worst = larger(worst, bits_of(skews[r]));
      result += nx;
    }
    results += layer;
    ++climbed;
  };
  // Two layers in each round let the planes swap registers, so that neither is copied.
#pragma unroll 1
  do {
    climb_one_layer();
    if (climbed == height) break;
    climb_one_layer();
  } while (climbed < height);

  // Go back for the cells in doubt, now that the planes' registers are free.
  if (!in_doubt<Kind>(float_of(worst))) return;
#pragma unroll
  for (int r = 0; r < rows; ++r) {
#pragma unroll 1
    for (int step = 0; step < owned[r]; ++step) {
      const std::int64_t cell = first_cell + std::int64_t{step} * layer + r * nx;
      if (in_doubt<Kind>(skewness[cell])) skewness[cell] = careful_skew<Kind>(mesh, cell);
    }
  }
}

template <Metric Kind>
int columns_in(const GridMesh& mesh) {
  return static_cast<int>(ceil_div(mesh.ny, ClimbShape<Kind>::rows) * mesh.row);
}

template <Metric Kind>
bool is_wide_enough_to_climb(const GridMesh& mesh) {
  constexpr int rows = ClimbShape<Kind>::rows;
  const std::int64_t warps = ceil_div(columns_in<Kind>(mesh), columns_per_warp);
  const auto places = static_cast<double>(warps * block::warp_size * rows);
  return mesh.ny >= rows && mesh.nx * mesh.ny >= ClimbShape<Kind>::least_fill * places;
}

template <Metric Kind>
void climb_grid(const GridMesh& mesh, Skewness skewness, const Context<Device>& context) {
  using Shape = ClimbShape<Kind>;
  const int columns = columns_in<Kind>(mesh);
  const auto blocks = static_cast<int>(ceil_div(columns, climb_warps * columns_per_warp));
  const auto tallest = static_cast<int>(
      std::clamp<std::int64_t>(context.tunable("layers", Shape::tallest), 1, 1024));
  // A layer that is wide enough has over 32 cells, so the layers are fewer than 2^31.
  const auto layers = static_cast<int>(ceil_div(skewness.size(), std::int64_t{mesh.nx} * mesh.ny));
  const Tiers tiers(layers, tallest, blocks,
                    context.gpu().multiprocessors * Shape::resident_blocks);
  launch(climb_columns<Kind>, {blocks_for(std::int64_t{tiers.count()} * blocks, 1), climb_threads},
         context, mesh,
         Climb{static_cast<unsigned>(columns), blocks, tiers, Divisor(blocks), Divisor(mesh.row)},
         skewness);
}

}  // namespace warpgauge::hex_skew
