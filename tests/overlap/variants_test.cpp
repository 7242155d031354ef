// Every variant, from a file to its answer.

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "formats/polygon_pairs.hpp"
#include "support/harness.hpp"
#include "warpgauge/core/error.hpp"

namespace warpgauge {

void add_overlap(Registry& registry);
void add_overlap_polygon(Registry& registry);

namespace {

using test::column;
using testing::HasSubstr;

const std::string square = "\"POLYGON ((-0.5 -0.5, 0.5 -0.5, 0.5 0.5, -0.5 0.5, -0.5 -0.5))\"";
const std::string diamond =
    "\"POLYGON ((0.707106781 0, 0 0.707106781, -0.707106781 0, 0 -0.707106781, 0.707106781 0))\"";

formats::Table answer_for(const test::Runner& runner, const std::vector<std::string>& rows,
                          const std::string& params = "") {
  std::string text = "a,b\n";
  for (const std::string& row : rows) text += row + "\n";
  const test::TemporaryFolder folder;
  return runner.answer(params, folder.write("pairs.csv", text));
}

double diagonal(const formats::Polygons& polygons, std::size_t i) {
  const auto side = [&](int axis) {
    const auto [low, high] =
        std::ranges::minmax_element(polygons.vertices.begin() + polygons.offsets[i],
                                    polygons.vertices.begin() + polygons.offsets[i + 1], {},
                                    [&](const formats::Vertex& vertex) { return vertex[axis]; });
    return double{(*high)[axis]} - (*low)[axis];
  };
  return std::hypot(side(0), side(1));
}

using Areas = test::EveryVariant;
using Polygons = test::EveryVariant;

TEST_P(Areas, SquareAndDiamondShareTheFoundingArea) {
  EXPECT_THAT(column<float>(answer_for(GetParam(), {square + "," + diamond}), "area"),
              testing::ElementsAre(testing::FloatNear(0.828427F, 1e-6F)));
}

// The file's last column comes from exact rational arithmetic.
TEST_P(Areas, HardPairsMatchTheirExactAreas) {
  const auto areas = column<float>(GetParam().answer("", HARD_PAIRS), "area");
  const formats::PolygonPairs pairs = formats::parse_polygon_pairs(formats::load(HARD_PAIRS));
  ASSERT_EQ(areas.size(), 303U);
  std::ifstream file(HARD_PAIRS);
  std::string row;
  std::getline(file, row);
  for (std::size_t i = 0; std::getline(file, row); ++i) {
    EXPECT_NEAR(areas.at(i), std::stod(row.substr(row.rfind(',') + 1)),
                8 * 0x1p-23 * diagonal(pairs.a, i) * diagonal(pairs.b, i))
        << row;
  }
}

// Variants choose their code by the number of vertices.
TEST_P(Areas, EveryNumberOfVerticesPassesTheCheck) {
  for (int vertices = 3; vertices <= 32; ++vertices) {
    EXPECT_NO_THROW(GetParam().answer("n=300 pairs=hard vertices=" + std::to_string(vertices)))
        << vertices;
  }
}

TEST_P(Polygons, SquareAndDiamondShareAnOctagon) {
  const auto polygon =
      column<std::string>(answer_for(GetParam(), {square + "," + diamond}), "polygon").at(0);
  EXPECT_EQ(std::ranges::count(polygon, ','), 8) << polygon;
  EXPECT_THAT(polygon, HasSubstr("0.5 0.20710"));
}

TEST_P(Polygons, PairsThatOnlyTouchOrAreApartShareNothing) {
  const formats::Table table = answer_for(
      GetParam(), {square + ",\"POLYGON ((0.5 -1, 2 0, 0.5 1, 0.5 -1))\"",
                   square + ",\"POLYGON ((0.5 0.5, 2 0, 1 2, 0.5 0.5))\"",
                   square + ",\"POLYGON ((0.4 2, 2 0.4, 2 2, 0.4 2))\"",
                   square + ",\"POLYGON ((-1 -1, 0 0, 1 1, -1 -1))\"", square + ",POLYGON EMPTY"});
  EXPECT_EQ(column<float>(table, "area"), std::vector<float>(5, 0));
  EXPECT_EQ(column<std::string>(table, "polygon"), std::vector<std::string>(5, "POLYGON EMPTY"));
}

INSTANTIATE_TEST_SUITE_P(Overlap, Areas, testing::ValuesIn(test::runners(add_overlap, "overlap")),
                         test::runner_name);
INSTANTIATE_TEST_SUITE_P(OverlapPolygon, Areas,
                         testing::ValuesIn(test::runners(add_overlap_polygon, "overlap-polygon")),
                         test::runner_name);
INSTANTIATE_TEST_SUITE_P(OverlapPolygon, Polygons,
                         testing::ValuesIn(test::runners(add_overlap_polygon, "overlap-polygon")),
                         test::runner_name);

const test::Runner on_cpu{add_overlap, "overlap", "thrust", "cpu"};

TEST(OverlapFiles, ACoordinatePastTheLimitIsRefusedWithItsPair) {
  const std::string huge = "\"POLYGON ((0 0, 1e30 0, 0 1e30, 0 0))\"";
  EXPECT_THAT([&] { answer_for(on_cpu, {square + "," + diamond, square + "," + huge}); },
              testing::ThrowsMessage<UsageError>(HasSubstr("pair 2")));
}

TEST(OverlapFiles, CoordinatesAtTheLimitGiveAFiniteArea) {
  const std::string huge = "\"POLYGON ((-1e18 -1e18, 1e18 -1e18, 1e18 1e18, -1e18 1e18))\"";
  const std::string row = huge + "," + huge;
  for (const char* params : {"vertices=4", "vertices=20"}) {
    EXPECT_FLOAT_EQ(column<float>(answer_for(on_cpu, {row}, params), "area").at(0), 4e36F);
  }
}

TEST(OverlapFiles, FewerVerticesThanTheFileNeedsAreRefused) {
  EXPECT_THAT([] { answer_for(on_cpu, {square + "," + diamond}, "vertices=3"); },
              testing::ThrowsMessage<UsageError>(HasSubstr("a polygon of 4 vertices")));
}

}  // namespace
}  // namespace warpgauge
