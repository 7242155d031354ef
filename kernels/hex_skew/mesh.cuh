#pragma once

// Each layout has a mesh type, whose operator[] gives the corners of a cell.

#include <cstdint>
#include <type_traits>

#include "hex_skew/careful.cuh"
#include "hex_skew/quick.cuh"
#include "warpgauge/core/error.hpp"

namespace warpgauge::hex_skew {

struct CornerMesh {
  const Point* corners[8];

  WARPGAUGE_HOST_DEVICE Hex operator[](std::int64_t cell) const {
    Hex hex;
    for (int corner = 0; corner < 8; ++corner) hex.p[corner] = corners[corner][cell];
    return hex;
  }
};

struct CellMesh {
  const Point* points;
  const HexSkew::Cell* cells;

  WARPGAUGE_HOST_DEVICE Hex gather(HexSkew::Cell cell) const {
    Hex hex;
    for (int corner = 0; corner < 8; ++corner) hex.p[corner] = points[cell.point_ids[corner]];
    return hex;
  }
  WARPGAUGE_HOST_DEVICE Hex operator[](std::int64_t cell) const { return gather(cells[cell]); }
};

/// Divides by multiplying, which is exact while the dividend times the divisor is below 2^63.
class Divisor {
 public:
  explicit Divisor(std::int64_t divisor) : inverse_((std::uint64_t{1} << 63) / divisor + 1) {}

  WARPGAUGE_HOST_DEVICE friend std::int64_t operator/(std::int64_t dividend, Divisor divisor) {
    return static_cast<std::int64_t>(
        __uint128_t{2 * static_cast<std::uint64_t>(dividend)} * divisor.inverse_ >> 64);
  }

 private:
  std::uint64_t inverse_;
};

struct GridMesh {
  GridMesh(const Point* first_point, HexSkew::Section section, std::int64_t cells)
      : points(first_point),
        nx(static_cast<int>(section.nx)),
        ny(static_cast<int>(section.ny)),
        row(static_cast<int>(section.nx + 1)),
        plane(static_cast<int>(section.points())),
        row_cells(section.nx),
        layer_cells(section.cells()) {
    if (section.points() > HexSkew::most_points_in_layer || cells > HexSkew::most_cells) {
      throw Unsupported("a grid has at most 2^36 cells, and 2^27 points in a layer");
    }
  }

  WARPGAUGE_HOST_DEVICE Hex operator[](std::int64_t cell) const {
    // Each row has one point more than it has cells, and each layer one row more.
    const Point* low = points + cell + cell / row_cells + cell / layer_cells * row;
    const Point* high = low + plane;
    return {{low[0], low[1], (low + row)[1], low[row],  //
             high[0], high[1], (high + row)[1], high[row]}};
  }

  const Point* points;
  int nx, ny;      // cells
  int row, plane;  // points
  Divisor row_cells, layer_cells;
};

/// The skewness of `hex`, which must be `mesh[cell]`. The caller may load it in a faster way.
template <Metric Kind, class Mesh>
WARPGAUGE_HOST_DEVICE float skew_of(const Hex& hex, const Mesh& mesh, std::int64_t cell) {
  const float skew = quick_skew<Kind>(hex);
  return in_doubt<Kind>(skew) ? careful_skew<Kind>(mesh, cell) : skew;
}

template <Metric Kind>
using MetricConstant = std::integral_constant<Metric, Kind>;

/// Calls `body(mesh)` with the layout as a type.
template <class Space, class Body>
void with_layout(const HexSkew::Io<Space>& io, const HexSkew::Params& params, const Body& body) {
  if (params.layout == HexSkew::Layout::corners) {
    CornerMesh mesh{};
    for (int corner = 0; corner < 8; ++corner) mesh.corners[corner] = io.corners[corner].data();
    body(mesh);
  } else if (params.layout == HexSkew::Layout::grid) {
    body(GridMesh(io.points.data(), params.section, io.skewness.size()));
  } else {
    body(CellMesh{io.points.data(), io.cells.data()});
  }
}

/// Calls `body(mesh, metric)` with the layout as a type and the metric as a constant.
template <class Space, class Body>
void with_mesh(const HexSkew::Io<Space>& io, const HexSkew::Params& params, const Body& body) {
  with_layout(io, params, [&](const auto& mesh) {
    if (params.metric == Metric::axes) return body(mesh, MetricConstant<Metric::axes>{});
    body(mesh, MetricConstant<Metric::equiangle>{});
  });
}

}  // namespace warpgauge::hex_skew
