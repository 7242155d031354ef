// Polygons and meshes keep their shape, however far they are from the origin.

#include <cmath>
#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/hex_mesh.hpp"
#include "formats/polygon_pairs.hpp"
#include "formats/support.hpp"

namespace warpgauge::formats {
namespace {

using Corners = std::vector<std::array<double, 2>>;

std::string cell_at(const Corners& corners, double x, double y) {
  std::string text;
  for (const auto [u, v] : corners) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", x + u, y + v);
  }
  return "\"POLYGON ((" + text + "))\"";
}

PolygonPairs pair_at(const Corners& a, const Corners& b, double x, double y) {
  return parse_polygon_pairs({"f", "a,b\n" + cell_at(a, x, y) + "," + cell_at(b, x, y) + "\n"},
                             Placement::near_origin);
}

const Corners triangle{{0.1, 0.2}, {1.6, 0.3}, {0.4, 1.7}};

TEST(Placement, APairKeepsItsShapeAtAnyDistance) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::uniform_real_distribution exponent(-1.0, 8.0);
  const Corners large{{-900.1, -900.2}, {1000.3, 0.4}, {0.5, 1000.6}};
  for (int trial = 0; trial < 500; ++trial) {
    const double x = std::pow(10, exponent(random));
    const double y = -std::pow(10, exponent(random));
    const PolygonPairs pair = pair_at(large, triangle, x, y);
    for (std::size_t i = 0; i < triangle.size(); ++i) {
      ASSERT_NEAR(pair.origins[0][0] + pair.b.vertices[i][0], x + triangle[i][0], 1.5 * 0x1p-16);
      ASSERT_NEAR(pair.origins[0][1] + pair.b.vertices[i][1], y + triangle[i][1], 1.5 * 0x1p-16);
    }
  }
}

TEST(Placement, APairStaysWhereFloat32HoldsIt) {
  EXPECT_EQ(pair_at(triangle, triangle, 100, 100).origins[0], Origin{});
  const Corners small{{0, 0}, {2, 0}, {0, 2}};
  const Corners exact_only_in_place{{0.125 - 5400000, -5400000}, {9, 0}, {0, 9}};
  EXPECT_EQ(pair_at(small, exact_only_in_place, 5400000, 5400000).origins[0], Origin{});
}

TEST(Placement, AnExactPairMovesForTheSakeOfWhatItShares) {
  const Corners exact{{0, 0}, {1, 0}, {0, 2}};
  EXPECT_EQ(pair_at(exact, exact, 500000, 5400000).origins[0], (Origin{500000, 5400000}));
}

TEST(Placement, AMovedPolygonIsWrittenInTheFilesCoordinates) {
  const PolygonPairs pair = pair_at(triangle, triangle, 500000, 5400000);
  EXPECT_EQ(to_wkt(pair.a.vertices, pair.origins[0]),
            "POLYGON ((500000.1 5400000.2, 500001.6 5400000.3, 500000.4 5400001.7, "
            "500000.1 5400000.2))");
}

TEST(Placement, ANotchIsNoRoundingFarFromTheOrigin) {
  const Corners notched{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
  for (const double fraction : {0.0, 0.1}) {
    EXPECT_THAT(refusal([&] { pair_at(notched, notched, 500000 + fraction, 5400000 + fraction); }),
                testing::HasSubstr("not convex"));
  }
  const Corners written_from_floats{{0, 0}, {5.1, 0.00006}, {10.2, 0}, {0, 10.3}};
  EXPECT_EQ(pair_at(written_from_floats, triangle, 1000, 1000).a.vertices.size(), 3U);
}

/// A cube with sides of 0.7 at each of these places along every axis.
HexMesh cubes_at(const std::vector<double>& places, const char* type = "double") {
  std::string points;
  std::string cells;
  std::string types;
  int id = 0;
  for (const double place : places) {
    cells += "8";
    types += "12\n";
    for (const int corner : {0, 1, 3, 2, 4, 5, 7, 6}) {
      for (const int axis : {0, 1, 2})
        points += fmt::format("{} ", place + 0.7 * (corner >> axis & 1));
      cells += fmt::format(" {} ", id++);
    }
  }
  return parse_hex_mesh(
      {"f", fmt::format("# vtk DataFile Version 3.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n"
                        "POINTS {} {}\n{}\nCELLS {} {}\n{}\nCELL_TYPES {}\n{}",
                        id, type, points, places.size(), 9 * places.size(), cells, places.size(),
                        types)},
      Placement::near_origin);
}

TEST(Placement, AMeshKeepsItsShapeAtAnyDistance) {
  for (const char* type : {"double", "float"}) {
    for (const double place : {0.1, 100.1, -5400000.2, 1e9}) {
      const HexMesh mesh = cubes_at({place, place + 1}, type);
      EXPECT_NEAR(mesh.origin[0] + mesh.points[0][0], place, 1e-6);
      EXPECT_NEAR(mesh.points[1][0] - mesh.points[0][0], 0.7, 1e-6);
    }
  }
  EXPECT_EQ(cubes_at({0.1}).origin[0], 0);
}

TEST(Placement, AMeshThatNoOriginSavesIsRefused) {
  EXPECT_THAT(refusal([] { cubes_at({0.1, 1.1, 5400000.2}); }),
              testing::StartsWith("f: cell 2 is so small or thin, and so far from the middle"));
}

/// A column of unit cells in map coordinates, whose layers start at these heights.
HexMesh column_of(const std::vector<double>& heights, double slope = 0) {
  std::string points;
  for (const double z : heights) {
    for (const int corner : {0, 1, 2, 3}) {
      const int x = corner & 1;
      points += fmt::format("{} {} {}\n", 500000.1 + x, 5400000.2 + (corner >> 1), z + slope * x);
    }
  }
  return parse_hex_mesh(
      {"f", fmt::format("# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_GRID\n"
                        "DIMENSIONS 2 2 {}\nPOINTS {} double\n{}",
                        heights.size(), 4 * heights.size(), points)},
      Placement::near_origin);
}

TEST(Placement, AThinLayerIsKeptOrRefused) {
  const HexMesh mesh = column_of({0, 1e-6, 100, 200, 300});
  EXPECT_FLOAT_EQ(mesh.points[4][2] - mesh.points[0][2], 1e-6F);
  EXPECT_THAT(refusal([] { column_of({0, 1e-6, 100, 200, 300}, 50); }),
              testing::StartsWith("f: cell 0 is so small or thin"));
  EXPECT_EQ(column_of({0, 1e-15, 100}, 50).points.size(), 12U);
}

}  // namespace
}  // namespace warpgauge::formats
