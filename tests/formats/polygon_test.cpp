#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <vector>

#include "formats/polygon_pairs.hpp"
#include "formats/support.hpp"

namespace warpgauge::formats {
namespace {

using Ring = std::vector<Vertex>;

Ring read_ring(const std::string& wkt) {
  return parse_polygon_pairs({"f", "a,b\n\"" + wkt + "\",POLYGON EMPTY\n"}).a.vertices;
}

Ring read_ring(const Ring& ring) { return read_ring(to_wkt(ring)); }

bool is_refused_as_not_convex(const Ring& ring) {
  return refusal([&] { read_ring(ring); }).starts_with("f:2: column a: the polygon is not convex");
}

/// Every `step`th corner of a regular polygon.
Ring regular(int corners, int step = 1) {
  Ring ring;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i * step / corners;
    ring.push_back({static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
  }
  return ring;
}

TEST(Wkt, EverySpellingGivesTheSameRing) {
  for (const char* wkt : {
           "POLYGON ((0 0, 2 0, 0 1.5, 0 0))",
           "POLYGON\u00A0((0\u00A00,\u00A02 0, 0 1.5))",
           "polygon((0 0,2 0,0 1.5))",
           " Polygon (\n( 0  0 ,+2e0\t0, 0 1.5, 0 0 ) ) ",
           "POLYGON Z ((0 0 7, 2 0 7, 0 1.5 8, 0 0 7))",
           "POLYGON ((0 0 7, 2 0 7, 0 1.5 8))",
           "POLYGONM((0 0 nan, 2 0 1, 0 1.5 2))",
           "SRID=4326;POLYGON ZM ((0 0 1 2, 2 0 1 2, 0 1.5 1 2))",
           "MultiPolygon (((0 0, 2 0, 0 1.5, 0 0)))",
       }) {
    EXPECT_EQ(read_ring(wkt), (Ring{{0, 0}, {2, 0}, {0, 1.5}})) << wkt;
  }
  EXPECT_EQ(read_ring("polygon z empty"), Ring{});
}

TEST(Wkt, IsWrittenClosed) {
  EXPECT_EQ(to_wkt(Ring{{0, 0}, {0.1F, 0}, {0, -1e20F}}), "POLYGON ((0 0, 0.1 0, 0 -1e+20, 0 0))");
  EXPECT_EQ(to_wkt({}), "POLYGON EMPTY");
}

TEST(Wkt, FaultsAreRefusedWithTheirLineAndColumn) {
  expect_refusals(
      [](const Input& wkt) { read_ring(wkt.bytes); },
      {{"POINT (0 0)", "f:2: column a: expected POLYGON at \"POINT (0 0)\""},
       {"POLYGON ((0 0, 1 0, 0 1", "f:2: column a: the text is cut off"},
       {"POLYGON ((0 0, 1 0, 0 1)) x", "f:2: column a: expected the end of the polygon"},
       {"POLYGON ((0 0, 1 0))", "f:2: column a: the polygon has fewer than 3 vertices"},
       {"POLYGON ((0 0, 1 0 1 1, 0 1))", "f:2: column a: vertex 2 has 4 coordinates"},
       {"POLYGON ((0 0, 1,5 0, 0 1))", "f:2: column a: expected a coordinate"},
       {"POLYGON ((0 0, nan 0, 0 1))", "f:2: column a: \"nan\" is not finite"},
       {"POLYGON ((0 0, 1e39 0, 0 1))", "f:2: column a: \"1e39\" is outside the range"},
       {"POLYGON ((0 0, 9 0, 0 9), (1 1, 2 1, 1 2))", "f:2: column a: the polygon has a hole"},
       {"MULTIPOLYGON (((0 0, 1 0, 0 1)), ((0 0, 1 0, 0 1)))", "f:2: column a: the MULTIPOLYGON"}});
}

TEST(PolygonPairs, ColumnsAreFoundByNameOrPlace) {
  for (const char* contents : {
           "Pairs a and b\nB;name;A\nPOLYGON EMPTY;one;POLYGON ((0 0, 1 0, 0 1))\n",
           "POLYGON ((0 0, 1 0, 0 1))\tPOLYGON EMPTY",
       }) {
    const PolygonPairs pairs = parse_polygon_pairs({"f", contents});
    EXPECT_EQ(pairs.a.offsets, (std::vector<std::int64_t>{0, 3})) << contents;
    EXPECT_EQ(pairs.b.offsets, (std::vector<std::int64_t>{0, 0})) << contents;
  }
}

TEST(PolygonPairs, ThirtyTwoVerticesAreTheMost) {
  EXPECT_EQ(read_ring(regular(32)), regular(32));
  for (const int corners : {33, 34, 1000}) {
    EXPECT_EQ(refusal([&] { read_ring(regular(corners)); }),
              "f:2: column a: the polygon has over 32 vertices");
  }
}

TEST(Convexity, ConvexRingsAreKeptAsTheyAre) {
  for (Ring ring :
       {Ring{{0, 0}, {2, 0}, {2, 2}, {0, 2}}, Ring{{0, 0}, {1, 0}, {2, 0}, {2, 0}, {0, 2}, {0, 0}},
        Ring{{0, 0}, {3, 3}, {1, 1}, {2, 2}}, Ring{{5, 5}, {5, 5}, {5, 5}},
        Ring{{-3e38F, 0}, {3e38F, 0}, {0, 1e-40F}}}) {
    EXPECT_EQ(read_ring(ring), ring);
    std::ranges::reverse(ring);
    EXPECT_EQ(read_ring(ring), ring);
  }
}

TEST(Convexity, ConcaveAndSelfCrossingRingsAreRefused) {
  EXPECT_TRUE(is_refused_as_not_convex({{0, 0}, {4, 0}, {1, 1}, {0, 4}}));
  EXPECT_TRUE(is_refused_as_not_convex({{0, 0}, {1, 1}, {1, 0}, {0, 1}}));          // a bow tie
  EXPECT_TRUE(is_refused_as_not_convex({{0, 0}, {3, 0}, {2, 0}, {2, 2}, {0, 2}}));  // a spike
  EXPECT_TRUE(is_refused_as_not_convex({{0, 0}, {1, 0}, {0, 0}, {0, 1}}));          // no area
  EXPECT_TRUE(is_refused_as_not_convex(regular(5, 2)));                             // a star
  EXPECT_TRUE(is_refused_as_not_convex(regular(8, 2)));                             // twice round
}

TEST(Convexity, ADentIsFilledOnlyBelowTheLimit) {
  constexpr float limit = 8 * 0x1p-23F * 4;
  const auto dented = [](float depth) { return Ring{{0, 0}, {2, depth}, {4, 0}, {0, 4}}; };
  EXPECT_TRUE(is_refused_as_not_convex(dented(limit)));
  Ring ring = dented(std::nextafter(limit, 0.0F));
  EXPECT_EQ(read_ring(ring), (Ring{{0, 0}, {4, 0}, {0, 4}}));
  std::ranges::reverse(ring);
  EXPECT_EQ(read_ring(ring), (Ring{{0, 0}, {0, 4}, {4, 0}}));
}

TEST(Convexity, ADentIsMeasuredFromTheHullNotFromItsNeighbours) {
  Ring ring{{0, 4}};
  for (int i = 0; i <= 16; ++i) {
    ring.push_back({static_cast<float>(i) / 4, static_cast<float>(i * (16 - i)) * 0x1p-23F});
  }
  EXPECT_TRUE(is_refused_as_not_convex(ring));
}

TEST(Convexity, ADentThatDoublesCannotSeeIsStillFilled) {
  EXPECT_EQ(read_ring(Ring{{-1, -1}, {1e-30F, 2e-30F}, {1, 1}, {-1, 1}}),
            (Ring{{-1, -1}, {1, 1}, {-1, 1}}));
}

TEST(Convexity, RoundingNeverGetsAConvexRingRefusedOrLeavesItDented) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  const auto uniform = [&] { return std::uniform_real_distribution()(random); };
  for (int trial = 0; trial < 3000; ++trial) {
    // Ellipses down to slivers and specks, in [1, 2] where the products below are exact.
    const double length = 0.3 * std::pow(10, -7 * uniform());
    const double width = length * std::pow(10, -7 * uniform());
    const double tilt = 7 * uniform();
    std::vector<double> angles(3 + random() % 30);
    for (double& angle : angles) angle = 2 * std::numbers::pi * uniform();
    std::ranges::sort(angles);
    Ring ring;
    for (const double angle : angles) {
      const double u = length * std::cos(angle);
      const double v = width * std::sin(angle);
      ring.push_back({static_cast<float>(1.5 + u * std::cos(tilt) - v * std::sin(tilt)),
                      static_cast<float>(1.5 + u * std::sin(tilt) + v * std::cos(tilt))});
    }

    const Ring read = read_ring(ring);
    bool left = false;
    bool right = false;
    for (std::size_t i = 0; i < read.size(); ++i) {
      const Vertex a = read[i];
      const Vertex b = read[(i + 1) % read.size()];
      for (const Vertex c : ring) {
        const double side =
            double{b[0] - a[0]} * (c[1] - a[1]) - double{b[1] - a[1]} * (c[0] - a[0]);
        left = left || side > 0;
        right = right || side < 0;
      }
    }
    ASSERT_FALSE(left && right) << to_wkt(ring);
  }
}

}  // namespace
}  // namespace warpgauge::formats
