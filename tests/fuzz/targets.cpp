#include "targets.hpp"

#include <cmath>
#include <stdexcept>
#include <string_view>

#include "formats/cluster_items.hpp"
#include "formats/hex_mesh.hpp"
#include "formats/points.hpp"
#include "formats/polygon_pairs.hpp"
#include "warpgauge/bench/formats/npy.hpp"
#include "warpgauge/core/error.hpp"

namespace warpgauge::fuzz {
namespace {

using namespace formats;

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

bool takes(void (*check)(const Input&), const std::string& bytes) {
  try {
    check({"fuzz", bytes});
    return true;
  } catch (const UsageError& error) {
    const std::string_view message = error.what();
    require(message.starts_with("fuzz:"), "a refusal names the file");
    require(message.size() < 600 && message.find('\n') == std::string_view::npos,
            "a refusal is one short line");
    return false;
  }
}

void check_points(const Input& input) {
  const Points points = parse_points(input);
  require(points.y.size() == points.x.size() && points.z.size() == points.x.size(),
          "the axes are equally long");
}

void check_clusters(const Input& input) {
  const ClusterItems items = parse_cluster_items(input, std::nullopt, ClusterValues::detect);
  require(items.k >= 1 && items.k <= max_cluster_count, "k is within its limit");
  for (const std::int32_t id : items.clusters) {
    require(id >= 0 && id < items.k, "ids are in [0, k)");
  }
  std::visit(
      [&](const auto& values) {
        require(values.size() == items.clusters.size(), "each item has a value");
        for (const auto value : values) require(std::isfinite(value), "values are finite");
      },
      items.values);
}

void check_array(const Input& input) {
  const NpyArray array = parse_npy(input);
  std::uint64_t bytes = element_bytes(array.type);
  for (const std::int64_t extent : array.shape) {
    require(extent >= 0, "extents are not negative");
    bytes *= static_cast<std::uint64_t>(extent);
  }
  require(bytes == array.bytes.size(), "the bytes fill the shape");
}

std::string row_of(const std::string& polygon) {
  return "a,b\n\"" + polygon + "\",POLYGON EMPTY\n";
}

void check_polygons(const Input& input) {
  const Polygons polygons = parse_polygon_pairs(input).a;
  for (std::size_t i = 0; i + 1 < polygons.offsets.size(); ++i) {
    const std::vector<Vertex> ring(polygons.vertices.begin() + polygons.offsets[i],
                                   polygons.vertices.begin() + polygons.offsets[i + 1]);
    require(ring.empty() || (ring.size() >= 3 && ring.size() <= max_polygon_vertices),
            "a polygon has 3 to 32 vertices");
    try {
      require(parse_polygon_pairs({"again", row_of(to_wkt(ring))}).a.vertices == ring,
              "a polygon that was read is written and read back unchanged");
    } catch (const UsageError& error) {
      throw std::logic_error(error.what());
    }
  }
}

void check_mesh(const Input& input) {
  const HexMesh mesh = parse_hex_mesh(input);
  for (const auto& point : mesh.points) {
    for (const float coordinate : point) require(std::isfinite(coordinate), "points are finite");
  }
  for (const auto& cell : mesh.cells) {
    for (const std::int32_t id : cell) {
      require(id >= 0 && id < std::ssize(mesh.points), "point ids are in the mesh");
    }
  }
  require(mesh.cell_numbers.size() == mesh.cells.size(), "each cell has a number");
  if (mesh.dimensions) {
    const auto [nx, ny, nz] = *mesh.dimensions;
    std::int64_t points = 0;
    require(!__builtin_mul_overflow(nx, ny, &points) &&
                !__builtin_mul_overflow(points, nz, &points) && points == std::ssize(mesh.points),
            "a grid has all its points");
  }
}

}  // namespace

bool csv(const std::string& bytes) {
  return takes(check_points, bytes) || takes(check_clusters, bytes) || takes(check_polygons, bytes);
}

bool npy(const std::string& bytes) {
  takes(check_array, bytes);
  return bytes.starts_with("\x93NUMPY") &&
         (takes(check_points, bytes) || takes(check_clusters, bytes));
}

bool wkt(const std::string& bytes) { return takes(check_polygons, row_of(bytes)); }

bool vtk(const std::string& bytes) { return takes(check_mesh, bytes); }

}  // namespace warpgauge::fuzz
