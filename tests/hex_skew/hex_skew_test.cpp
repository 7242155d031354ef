#include "warpgauge/kernels/hex_skew.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "builtin/workloads/hex_meshes.hpp"
#include "hex_skew/quick.cuh"
#include "support/harness.hpp"
#include "warpgauge/reference/hex_skew.hpp"

namespace warpgauge {

void add_hex_skew(Registry& registry);

namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using Hex = std::array<HexSkew::Point, 8>;
using Metric = HexSkew::Metric;
using Values = std::vector<float>;

constexpr float tolerance = 2e-6F;
constexpr Hex cube{
    {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}};

/// The cube with some corners moved.
Hex moved(std::initializer_list<std::pair<int, HexSkew::Point>> corners) {
  Hex hex = cube;
  for (const auto& [corner, point] : corners) hex[corner] = point;
  return hex;
}

template <class Map>
Hex mapped(Hex hex, const Map& map) {
  std::ranges::transform(hex, hex.begin(), map);
  return hex;
}

Hex sheared(float slope) {
  return mapped(cube, [&](auto p) { return HexSkew::Point{p.x + slope * p.z, p.y, p.z}; });
}

class Cells {
 public:
  Cells(const std::vector<Hex>& hexes, Metric metric)
      : params_{.n = std::ssize(hexes), .metric = metric} {
    for (const Hex& hex : hexes) {
      for (int corner = 0; corner < 8; ++corner) corners_[corner].push_back(hex[corner]);
    }
  }

  Values by_reference() const {
    Values values(params_.n);
    reference::hex_skew(io(values), params_);
    return values;
  }

  /// The arithmetic that the kernels use for one cell.
  Values by_kernel() const {
    Values values(params_.n);
    Arena arena(allocate_host);
    Context<Host> context({0, params_.n}, arena);
    hex_skew::with_thrust(io(values), params_, context);
    return values;
  }

  bool accept(Values got) const {
    Values want = by_reference();
    Checker checker;
    reference::check_hex_skew(io(got), io(want), params_, checker);
    return checker.passed();
  }

 private:
  HexSkew::Io<Host> io(Values& skewness) const {
    HexSkew::Io<Host> views{};
    std::ranges::copy(corners_, views.corners);
    views.skewness = skewness;
    return views;
  }

  HexSkew::Params params_;
  std::array<std::vector<HexSkew::Point>, 8> corners_;
};

/// A structured grid of unit cubes.
std::string grid_file(int x, int y, int z) {
  std::string text = fmt::format(
      "# vtk DataFile Version 3.0\ngrid\nASCII\nDATASET STRUCTURED_GRID\n"
      "DIMENSIONS {} {} {}\nPOINTS {} float\n",
      x, y, z, x * y * z);
  for (int id = 0; id < x * y * z; ++id) {
    text += fmt::format("{} {} {}\n", id % x, id / x % y, id / x / y);
  }
  return text;
}

/// A tetrahedron, and then each hexahedron with points of its own.
std::string cells_file(const std::vector<Hex>& hexes) {
  std::string points;
  std::string cells = "4 0 1 3 4\n";
  std::string types = "10\n";
  int id = 0;
  for (const Hex& hex : hexes) {
    cells += "8";
    for (const auto& [x, y, z] : hex) {
      points += fmt::format("{} {} {}\n", x, y, z);
      cells += fmt::format(" {}", id++);
    }
    cells += "\n";
    types += "12\n";
  }
  return fmt::format(
      "# vtk DataFile Version 3.0\ncells\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS {0} float\n{1}"
      "CELLS {2} {3}\n{4}CELL_TYPES {2}\n{5}",
      id, points, hexes.size() + 1, 9 * hexes.size() + 5, cells, types);
}

class HexSkewVariant : public test::EveryVariant {
 protected:
  formats::Table answer_to(const std::string& mesh, const std::string& params) const {
    return GetParam().answer(params, folder_.write("mesh.vtk", mesh));
  }

 private:
  test::TemporaryFolder folder_;
};

TEST_P(HexSkewVariant, GivesEachCubeOfTheFoundingExampleFullQuality) {
  std::vector<std::int64_t> numbers(8192);
  std::iota(numbers.begin(), numbers.end(), 0);
  for (const std::string layout : {"corners", "grid", "cells"}) {
    for (const std::string metric : {"axes", "equiangle"}) {
      const auto table =
          answer_to(grid_file(33, 17, 17), fmt::format("layout={} metric={}", layout, metric));
      EXPECT_EQ(test::column<std::int64_t>(table, "cell"), numbers);
      EXPECT_THAT(test::column<float>(table, "quality"), Each(1.F));
    }
  }
}

TEST_P(HexSkewVariant, KnowsTheAnswersOfSpecialCells) {
  struct Known {
    Hex hex;
    float axes, equiangle;
  };
  const auto in_right_angles = [](double radians) {
    return static_cast<float>(2 * radians / std::numbers::pi);
  };
  const auto scaled = [](float size) {
    return mapped(sheared(1),
                  [&](auto p) { return HexSkew::Point{p.x * size, p.y * size, p.z * size}; });
  };
  const float root_half = std::sqrt(0.5F);
  const std::vector<Known> known{
      {sheared(1), root_half, 0.5F},
      {scaled(0x1p-100F), root_half, 0.5F},
      {scaled(0x1p100F), root_half, 0.5F},
      {mapped(sheared(1), [](auto p) { return HexSkew::Point{p.x + 16e6F, p.y, p.z}; }), root_half,
       0.5F},
      // An arccosine in float32 could not tell this one from a flat cell.
      {sheared(8192), 1, in_right_angles(std::atan(8192))},
      // A dart, whose reflex angle is 180 degrees and twice atan(1/2).
      {moved({{2, {0.25, 0.25, 0}}, {6, {0.25, 0.25, 1}}}), 15.F / 17,
       1 + in_right_angles(2 * std::atan(0.5))},
      // A wedge. One side is a line, which counts as a triangle with angles of 0.
      {moved({{2, cube[3]}, {6, cube[7]}}), 1 / std::sqrt(5.F), 1},
      // No height: the sides have empty edges and are skipped, and the top and bottom are squares.
      {moved({{4, cube[0]}, {5, cube[1]}, {6, cube[2]}, {7, cube[3]}}), HexSkew::degenerate, 0}};

  std::vector<Hex> hexes;
  Values axes, equiangle;
  for (const Known& cell : known) {
    hexes.push_back(cell.hex);
    axes.push_back(cell.axes);
    equiangle.push_back(cell.equiangle);
  }
  for (const std::string layout : {"layout=cells ", "layout=corners "}) {
    const auto skewness = [&](const char* metric) {
      return test::column<float>(answer_to(cells_file(hexes), layout + metric), "skewness");
    };
    EXPECT_THAT(skewness("metric=axes"), Pointwise(FloatNear(tolerance), axes));
    EXPECT_THAT(skewness("metric=equiangle"), Pointwise(FloatNear(tolerance), equiangle));
  }
}

TEST_P(HexSkewVariant, NumbersCellsAmongAllOfTheFilesAndKeepsQualityAtZeroOrMore) {
  const Hex flat = mapped(cube, [](auto p) { return HexSkew::Point{p.x, p.y, 0}; });
  const auto table = answer_to(cells_file({cube, flat}), "");
  EXPECT_THAT(test::column<std::int64_t>(table, "cell"), ElementsAre(1, 2));
  EXPECT_THAT(test::column<float>(table, "quality"), ElementsAre(1, 0));
}

TEST_P(HexSkewVariant, GeneratesOneMeshOfExactlyNCellsInEveryLayout) {
  for (const std::string outline : {"cube", "sheet", "wall", "rod"}) {
    const auto skewness = [&](const char* layout) {
      return test::column<float>(
          GetParam().answer(fmt::format("n=1009 outline={} layout={}", outline, layout)),
          "skewness");
    };
    const Values grid = skewness("grid");
    ASSERT_EQ(grid.size(), 1009);
    EXPECT_GT(std::ranges::min(grid), 0);
    EXPECT_THAT(skewness("corners"), Pointwise(FloatNear(tolerance), grid));
    EXPECT_THAT(skewness("cells"), Pointwise(FloatNear(tolerance), grid));
  }
}

INSTANTIATE_TEST_SUITE_P(HexSkew, HexSkewVariant,
                         testing::ValuesIn(test::runners(add_hex_skew, "hex-skew")),
                         test::runner_name);

class HexSkewProblem : public testing::Test {
 protected:
  std::unique_ptr<WorkloadProblem> make(const std::string& params,
                                        const std::string& mesh = {}) const {
    Registry registry;
    add_hex_skew(registry);
    return registry.workload("hex-skew")
        .make(parse_param_texts(params), mesh.empty() ? "" : folder_.write("mesh.vtk", mesh));
  }

  auto refuses(const std::string& words) const {
    return testing::ThrowsMessage<UsageError>(HasSubstr(words));
  }

 private:
  test::TemporaryFolder folder_;
};

TEST_F(HexSkewProblem, CountsTheCellsThatItPassesOver) {
  EXPECT_THAT(make("", cells_file({cube}))->notes, ElementsAre(HasSubstr("passed over 1 cell")));
  const auto surface = make("", grid_file(3, 1, 4));
  EXPECT_EQ(surface->items, 0);
  EXPECT_THAT(surface->notes, ElementsAre(HasSubstr("passed over 6 cells")));
}

TEST_F(HexSkewProblem, RefusesWhatALayoutCannotHold) {
  EXPECT_THAT([&] { make("layout=grid", cells_file({cube})); }, refuses("STRUCTURED_GRID"));
  EXPECT_THAT([&] { make("layout=cells n=2^31"); }, refuses("2^31 - 1 points"));
  EXPECT_THAT([&] { make("layout=grid outline=sheet n=2^27"); }, refuses("2^27 points"));
}

TEST_F(HexSkewProblem, SplitsAGridIntoLayersThatShareAPlane) {
  const auto problem = make("", grid_file(4, 3, 6));
  EXPECT_EQ(problem->split_unit, 6);
  EXPECT_EQ(problem->buffers.front().elements_for({12, 12}), (Range{24, 36}));
}

TEST_F(HexSkewProblem, APrimeNumberOfCellsStillMakesACompactGrid) {
  constexpr std::int64_t prime = 1000003;
  EXPECT_LT(make(fmt::format("layout=grid n={}", prime))->buffers.front().shape.size, 1.05 * prime);
}

using HexSkewMetric = testing::TestWithParam<Metric>;

TEST_P(HexSkewMetric, KernelArithmeticPassesOnHardCells) {
  Dice dice(1);
  std::vector<Hex> hexes(200'000);
  for (Hex& hex : hexes) hex = hex_meshes::hard_hex(dice);
  const Cells cells(hexes, GetParam());
  EXPECT_TRUE(cells.accept(cells.by_kernel()));
}

TEST_P(HexSkewMetric, DoesNotChangeUnderRotation) {
  Dice dice(2);
  std::vector<Hex> hexes, turned;
  for (int i = 0; i < 10'000; ++i) {
    // Whole numbers, and a rotation with angles from the 3-4-5 triangle, so that nothing rounds.
    const auto shake = [&](float value) {
      return 1000 * value + static_cast<float>(dice.below(900));
    };
    const Hex hex =
        mapped(cube, [&](auto p) { return HexSkew::Point{shake(p.x), shake(p.y), shake(p.z)}; });
    const auto turn = [](auto p) {
      return HexSkew::Point{5 * p.z, 3 * p.x - 4 * p.y, 4 * p.x + 3 * p.y};
    };
    hexes.push_back(hex);
    turned.push_back(mapped(mapped(hex, turn), turn));
  }
  const Values before = Cells(hexes, GetParam()).by_reference();
  EXPECT_THAT(Cells(turned, GetParam()).by_reference(), Pointwise(FloatNear(3e-7F), before));
  EXPECT_THAT(Cells(turned, GetParam()).by_kernel(), Pointwise(FloatNear(tolerance), before));
}

TEST_P(HexSkewMetric, CheckRejectsWrongAnswers) {
  const Cells cells({sheared(0.5F)}, GetParam());
  const float right = cells.by_reference().front();
  EXPECT_TRUE(cells.accept({right + 1.7e-6F}));
  for (const float wrong : {right + 2.1e-6F, right - 2.1e-6F, NAN, HexSkew::degenerate}) {
    EXPECT_FALSE(cells.accept({wrong})) << wrong;
  }
}

INSTANTIATE_TEST_SUITE_P(HexSkew, HexSkewMetric, testing::Values(Metric::axes, Metric::equiangle),
                         [](const auto& test) {
                           return test.param == Metric::axes ? "axes" : "equiangle";
                         });

TEST(HexSkewArcsine, IsExactAtZeroAndWithinItsBoundWhereverItIsTrusted) {
  EXPECT_EQ(hex_skew::arcsine_in_right_angles(0), 0);
  constexpr int steps = 1 << 18;
  for (int i = 0; i <= steps; ++i) {
    const float x = static_cast<float>(i) / steps;
    const float got = hex_skew::arcsine_in_right_angles(x);
    if (hex_skew::in_doubt<Metric::equiangle>(got)) {
      ASSERT_GT(x, 0.949F);
    } else {
      ASSERT_NEAR(got, 2 * std::asin(double{x}) / std::numbers::pi, 2e-7) << x;
      ASSERT_GE(got, 0) << x;
    }
  }
}

TEST(HexSkewCheck, WidensOnlyAsFarAsEdgesCancel) {
  // The top is turned half way round, and a little smaller than the bottom.
  const auto twisted = [](float top) {
    return Cells({moved({{4, {top, top, 1}}, {5, {0, top, 1}}, {6, {0, 0, 1}}, {7, {top, 0, 1}}})},
                 Metric::axes);
  };
  const Cells nearly = twisted(0.99F);  // a condition number of 199
  const float right = nearly.by_reference().front();
  EXPECT_TRUE(nearly.accept({right + 1e-4F}));
  EXPECT_FALSE(nearly.accept({right + 2e-4F}));

  EXPECT_TRUE(twisted(1).accept({0.3F}));
  EXPECT_FALSE(twisted(1).accept({NAN}));

  const Cells flat({mapped(cube, [](auto p) { return HexSkew::Point{p.x, p.y, 0}; })},
                   Metric::axes);
  EXPECT_FALSE(flat.accept({0}));
}

}  // namespace
}  // namespace warpgauge
