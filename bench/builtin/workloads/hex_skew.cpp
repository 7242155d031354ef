#include "warpgauge/kernels/hex_skew.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "hex_meshes.hpp"
#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"
#include "warpgauge/kernels/cpu.hpp"
#include "warpgauge/reference/hex_skew.hpp"

namespace warpgauge {
namespace {

struct HexSkewWorkload : HexSkew {
  static void parameters(Params& params, Parameters& declare) {
    declare.size("n", params.n, "cells").between(0, most_cells);
    declare.choice("layout", params.layout, {"corners", "grid", "cells"},
                   "eight arrays, a structured grid, or points and ids; a file keeps its own");
    declare.choice("metric", params.metric, {"axes", "equiangle"}, "VTK's Skew or EquiangleSkew");
    declare
        .choice("mesh", params.mesh, {"perturbed", "hard"},
                "hard has flat, concave, collapsed, tiny and huge cells")
        .generator_only();
    declare
        .choice("outline", params.outline, {"cube", "sheet", "wall", "rod"},
                "of the grid: one cell thick in no direction, in z, in y, or in x and y")
        .generator_only();
  }

  static void complete(Params& params) {
    if (params.points == 0) hex_meshes::plan(params);
    if (params.layout == Layout::grid && params.section.points() > most_points_in_layer) {
      throw UsageError(fmt::format("layout=grid takes at most 2^27 points in a layer, not {}",
                                   params.section.points()));
    }
    if (params.layout == Layout::cells && params.points > std::numeric_limits<int>::max()) {
      throw UsageError(
          fmt::format("layout=cells has 32-bit ids, so it takes at most 2^31 - 1 points, not {}",
                      params.points));
    }
  }

  static constexpr auto generate = hex_meshes::generate;
  static constexpr auto reference = reference::hex_skew;
  static constexpr auto check = reference::check_hex_skew;

  static formats::HexMesh load(InputFile& file, Params& params) {
    formats::HexMesh mesh = formats::read_hex_mesh(file.path, formats::Placement::near_origin);
    if (!file.was_given("layout")) params.layout = mesh.dimensions ? Layout::grid : Layout::cells;
    if (mesh.dimensions) {
      const auto [x, y, z] = *mesh.dimensions;
      params.n = mesh.points.empty() ? 0 : (x - 1) * (y - 1) * (z - 1);
      if (params.n > 0) params.section = {x - 1, y - 1};
    } else if (params.layout == Layout::grid) {
      throw UsageError(fmt::format(
          "{}: layout=grid needs a STRUCTURED_GRID; for this mesh use layout=cells or corners",
          file.path.string()));
    } else {
      params.n = std::ssize(mesh.cells);
      hex_meshes::plan(params);  // for the fresh input that variants are also checked on
    }
    params.points = std::ssize(mesh.points);
    if (mesh.other_cells > 0) {
      file.notes.push_back(fmt::format("{}: passed over {} {}", file.path.string(),
                                       mesh.other_cells,
                                       mesh.other_cells == 1 ? "cell that is not a hexahedron"
                                                             : "cells that are not hexahedra"));
    }
    return mesh;
  }

  static constexpr auto fill = hex_meshes::copy;

  static void check_input(const Io<Host>& io, const Params& /*params*/) {
    detail::require_ids("cells", ids_of(io.cells), "the number of points", io.points.size(), 8);
  }

  static formats::Table answer(const Io<Host>& io, const Params& params,
                               const formats::HexMesh* file) {
    std::vector<std::int64_t> cells(params.n);
    if (file != nullptr && !file->dimensions) {
      cells = file->cell_numbers;
    } else {
      std::iota(cells.begin(), cells.end(), std::int64_t{0});
    }
    std::vector<float> quality(params.n);
    std::ranges::transform(io.skewness, quality.begin(),
                           [](float skewness) { return std::max(0.F, 1 - skewness); });
    return {{"cell", std::move(cells)},
            to_column("skewness", io.skewness),
            {"quality", std::move(quality)}};
  }

  static Presets presets() {
    return {.quick = {"n=2^20 layout=corners metric=axes", "n=2^20 layout=grid metric=equiangle"},
            .headline = {{"n=2^24 layout=corners metric=axes", {"cpu"}},
                         {"n=2^24 layout=grid metric=axes"},
                         {"n=2^24 layout=cells metric=axes"},
                         {"n=2^24 layout=corners metric=equiangle"},
                         {"n=2^24 layout=grid metric=equiangle"}},
            .full = {{"layout=corners metric=axes", 8192, 1 << 24},
                     {"layout=grid metric=equiangle", 8192, 1 << 24}}};
  }

  static Verification verification() {
    Verification plan{.shapes = {}, .tiles = {32, 128, 512}, .largest = 1 << 16};
    for (const char* metric : {"axes", "equiangle"}) {
      for (const char* layout : {"corners", "grid", "cells"}) {
        const std::string shape = fmt::format("layout={} metric={}", layout, metric);
        plan.shapes.push_back(shape);
        plan.cases.push_back("n=100003 mesh=hard " + shape);
      }
      for (const char* grid :
           {"n=200003 outline=sheet", "n=200003 mesh=hard", "n=70001 outline=wall mesh=hard",
            "n=10007 outline=rod", "n=1000003"}) {
        plan.cases.push_back(fmt::format("{} layout=grid metric={}", grid, metric));
      }
    }
    return plan;
  }
};

}  // namespace

void add_hex_skew(Registry& registry) {
  const Tunable layers{"layers", {4, 8, 12, 24, 48}};  // the most that a thread climbs in a grid
  add_workload<HexSkewWorkload, HexSkew>(registry, "hex-skew",
                                         "the skewness of each hexahedron of a mesh")
      .variant(
          "naive", hex_skew::naive,
          {.about = "a thread for each cell, in a 2D grid of 3D blocks", .for_comparison = true})
      .variant("thrust", {hex_skew::with_thrust<Device>, hex_skew::with_thrust<Host>},
               {.about = "transform over the cells' indices"})
      .variant(
          "tuned", {hex_skew::tuned, hex_skew::tuned_on_cpu},
          {.about = "a grid's cells share their edges and faces; other cells get a thread each",
           .tunables = {layers}});
}

}  // namespace warpgauge
