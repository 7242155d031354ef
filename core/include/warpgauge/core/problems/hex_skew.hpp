#pragma once

#include <cstdint>

#include "warpgauge/core/shape.hpp"
#include "warpgauge/core/view.hpp"

namespace warpgauge {

/// The skewness of each hexahedron of a mesh, as VTK defines it. Corners are in VTK's order:
/// (000) (100) (110) (010) (001) (101) (111) (011).
struct HexSkew {
  enum class Layout { corners, grid, cells };
  enum class Metric { axes, equiangle };
  enum class Quality { perturbed, hard };
  enum class Outline { cube, sheet, wall, rod };

  struct Point {
    float x, y, z;
  };
  struct alignas(16) Cell {
    std::int32_t point_ids[8];
  };

  /// The `axes` skewness of a cell one of whose axes has no length.
  static constexpr float degenerate = 1e30F;

  // Within these limits, the kernels can index a layer in 32 bits and divide by multiplying.
  static constexpr std::int64_t most_cells = std::int64_t{1} << 36;
  static constexpr std::int64_t most_points_in_layer = std::int64_t{1} << 27;

  /// A structured grid's cross-section, in cells. It has as many layers as its cells need, and the
  /// last one may be partly filled.
  struct Section {
    std::int64_t nx = 1;
    std::int64_t ny = 1;

    WARPGAUGE_HOST_DEVICE std::int64_t cells() const { return nx * ny; }
    WARPGAUGE_HOST_DEVICE std::int64_t points() const { return (nx + 1) * (ny + 1); }
    /// The points of a run of cells that starts with a layer.
    Range points_of(Range run) const {
      const std::int64_t planes = run.count == 0 ? 0 : ceil_div(run.count, cells()) + 1;
      return {run.first / cells() * points(), planes * points()};
    }
  };

  struct Params {
    std::int64_t n = 1 << 20;
    Layout layout = Layout::corners;
    Metric metric = Metric::axes;
    Section section{};                  // of layout=grid
    std::int64_t points = 0;            // of layout=cells
    Quality mesh = Quality::perturbed;  // Only the generator reads the last two.
    Outline outline = Outline::cube;
  };

  /// Each layout uses its own inputs, and leaves the others empty.
  template <class Space>
  struct Io {
    View<const Point, Space> corners[8];  // corners
    View<const Point, Space> points;      // grid, with the first index fastest, and cells
    View<const Cell, Space> cells;        // cells
    View<float, Space> skewness;
  };

  static void buffers(auto& io, const Params& params, auto&& declare) {
    if (params.layout == Layout::corners) {
      int corner = 0;
      for (const char* name : {"p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7"}) {
        declare(name, io.corners[corner++], per_item(params.n));
      }
    } else if (params.layout == Layout::grid) {
      const auto points_of = [section = params.section](Range run) {
        return section.points_of(run);
      };
      declare("points", io.points, ranged(points_of({0, params.n}).count, points_of));
    } else {
      declare("points", io.points, whole(params.points));
      declare("cells", io.cells, per_item(params.n));
    }
    declare("skewness", io.skewness, per_item(params.n));
  }

  /// The point ids of all the cells, eight to a cell.
  static View<const std::int32_t, Host> ids_of(View<const Cell, Host> cells) {
    const auto* ids = reinterpret_cast<const std::int32_t*>(cells.data());
    return View<const std::int32_t, Host>::unchecked(ids, 8 * cells.size());
  }

  /// A chunk of a grid holds whole layers.
  static std::int64_t split_unit(const Params& params) {
    return params.layout == Layout::grid ? params.section.cells() : 1;
  }
};

}  // namespace warpgauge
