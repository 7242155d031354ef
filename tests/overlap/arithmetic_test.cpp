// The arithmetic for one pair, the reference and its check. None of it needs a GPU.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "builtin/workloads/polygon_generator.hpp"
#include "overlap/by_angle.cuh"
#include "overlap/clip.cuh"
#include "overlap/geometry.cuh"
#include "overlap/sweep.cuh"
#include "overlap/sweep_in_place.cuh"
#include "overlap/vertex_count.cuh"
#include "warpgauge/reference/overlap.hpp"

namespace warpgauge::overlap {
namespace {

using Kind = Overlap::Pairs;
using Polygon = std::vector<Vertex>;
using testing::HasSubstr;

/// Pairs with the reference's answer, which a test may overwrite and then have checked.
struct Batch {
  Overlap::Params params;
  Polygon a, b, polygon;
  std::vector<float> area;
  std::vector<std::int32_t> corners;
  reference::ExpectedAreas expected;

  Batch(std::int64_t n, int vertices, Kind kind)
      : params{n, vertices, kind}, a(n * vertices), b(n * vertices) {
    Random random(static_cast<std::uint64_t>(vertices));
    generate_polygon_pairs(a, b, params, random);
    solve();
  }

  Batch(Polygon first, Polygon second)
      : params{1, static_cast<int>(first.size())}, a(std::move(first)), b(std::move(second)) {
    solve();
  }

  OverlapPolygon::Io<Host> io() { return {a, b, area, corners, polygon}; }
  const Vertex* a_at(std::int64_t i) const { return &a[i * params.vertices]; }
  const Vertex* b_at(std::int64_t i) const { return &b[i * params.vertices]; }

  void solve() {
    area.resize(params.n);
    corners.resize(params.n);
    polygon.resize(2 * a.size());
    reference::overlap(io(), params);
    expected = reference::expected_areas({a, b, area}, params);
  }

  /// The check's first complaint, or nothing.
  std::string complaint() {
    Checker checker;
    reference::check_areas(area, expected, checker);
    reference::check_polygons(io(), expected, params, checker);
    if (checker.passed()) return "";
    const Finding& finding = checker.findings().front();
    return std::to_string(finding.wrong.first) + ": " + finding.got + ", wanted " + finding.wanted;
  }
};

using AreaMethod = float (*)(const Vertex*, const Vertex*, int);
using PolygonMethod = Shared (*)(const Vertex*, const Vertex*, int, Vertex*);

float by_strip_sum(const Vertex* a, const Vertex* b, int vertices) {
  float area = 0;
  with_vertex_count(vertices, [&](auto count) { area = shared_area(a, b, count); });
  return area;
}

/// The row is exactly as long as the contract asks, so that a sanitizer sees any step outside it.
float by_strip_sum_in_place(const Vertex* a, const Vertex* b, int vertices) {
  Polygon row(2 * vertices + 1);
  std::copy_n(b, vertices, std::copy_n(a, vertices, row.begin()));
  float area = 0;
  with_vertex_count(vertices, [&](auto count) { area = shared_area_in_place(row.data(), count); });
  return area;
}

Shared by_clipping(const Vertex* a, const Vertex* b, int vertices, Vertex* slots) {
  std::copy_n(b, vertices, std::copy_n(a, vertices, slots));
  Shared shared;
  with_vertex_count(vertices, [&](auto count) { shared = clip_in_place(slots, count); });
  return shared;
}

Shared by_angle(const Vertex* a, const Vertex* b, int vertices, Vertex* slots) {
  return CornersByAngle(a, b, vertices).write(slots, 2 * vertices);
}

void answer_with(AreaMethod method, Batch& batch) {
  for (std::int64_t i = 0; i < batch.params.n; ++i) {
    batch.area[i] = method(batch.a_at(i), batch.b_at(i), batch.params.vertices);
  }
}

void answer_with(PolygonMethod method, Batch& batch) {
  const int vertices = batch.params.vertices;
  for (std::int64_t i = 0; i < batch.params.n; ++i) {
    const Shared shared =
        method(batch.a_at(i), batch.b_at(i), vertices, &batch.polygon[i * 2 * vertices]);
    batch.area[i] = shared.area;
    batch.corners[i] = shared.corners;
  }
}

class EveryKind : public testing::TestWithParam<int> {
 protected:
  static void for_each_batch(const std::function<void(Batch&)>& test) {
    for (const int vertices : {3, 4, 7, 16, 32}) {
      SCOPED_TRACE(vertices);
      Batch batch(6000 / vertices, vertices, static_cast<Kind>(GetParam()));
      test(batch);
    }
  }

  template <class Method>
  static void expect_right(Method method) {
    for_each_batch([&](Batch& batch) {
      answer_with(method, batch);
      EXPECT_EQ(batch.complaint(), "");
    });
  }
};

TEST_P(EveryKind, StripSumsMatchTheReference) { expect_right(by_strip_sum); }
TEST_P(EveryKind, StripSumsInPlaceMatchTheReference) { expect_right(by_strip_sum_in_place); }
TEST_P(EveryKind, ClippingMatchesTheReference) { expect_right(by_clipping); }
TEST_P(EveryKind, OrderingByAngleMatchesTheReference) { expect_right(by_angle); }

TEST_P(EveryKind, OverlapIsSymmetricAndAtMostTheSmallerArea) {
  for_each_batch([](Batch& batch) {
    Batch swapped = batch;
    std::swap(swapped.a, swapped.b);
    swapped.solve();
    for (std::int64_t i = 0; i < batch.params.n; ++i) {
      const auto own_area = [&](const Vertex* polygon) {
        return std::abs(twice_area<double>(polygon, batch.params.vertices)) / 2;
      };
      const double tolerance = batch.expected[i].tolerance / 8;
      ASSERT_NEAR(batch.area[i], swapped.area[i], tolerance) << i;
      ASSERT_LE(batch.area[i],
                std::min(own_area(batch.a_at(i)), own_area(batch.b_at(i))) + tolerance);
    }
    EXPECT_EQ(batch.complaint(), "");
  });
}

TEST_P(EveryKind, GeneratedPolygonsAreConvex) {
  for_each_batch([](const Batch& batch) {
    const int vertices = batch.params.vertices;
    for (std::int64_t i = 0; i < 2 * batch.params.n; ++i) {
      const Vertex* polygon = i % 2 == 0 ? batch.a_at(i / 2) : batch.b_at(i / 2);
      const Sides sides(polygon, vertices, 0x1p-50 * box_of(polygon, vertices).extent());
      ASSERT_TRUE(std::all_of(polygon, polygon + vertices, [&](Vertex vertex) {
        return sides.contains(vertex);
      })) << i;
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Overlap, EveryKind, testing::Range(0, static_cast<int>(Kind::hard)),
                         [](const testing::TestParamInfo<int>& info) {
                           std::string name = polygon_pair_kinds().at(info.param);
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(OverlapGenerator, MostRandomPairsOverlap) {
  for (const int vertices : {3, 4, 16}) {
    const Batch batch(2000, vertices, Kind::random);
    EXPECT_LT(std::ranges::count(batch.area, 0.0F), 400);
  }
}

// The answer means nothing then, but a kernel must end and stay inside its slots.
TEST(OverlapArithmetic, InputThatIsNotConvexDoesNoHarm) {
  constexpr int vertices = 9;
  constexpr int slots = 2 * vertices;
  Dice dice(1);
  const auto coordinate = [&] {
    return dice.chance(0.01)   ? NAN
           : dice.chance(0.01) ? HUGE_VALF
                               : static_cast<float>(dice.unit());
  };
  for (int trial = 0; trial < 2000; ++trial) {
    Polygon pair(slots);
    for (Vertex& vertex : pair) vertex = {coordinate(), coordinate()};
    for (const AreaMethod method : {by_strip_sum, by_strip_sum_in_place}) {
      EXPECT_FALSE(method(pair.data(), &pair[vertices], vertices) < 0);
    }
    for (const PolygonMethod method : {by_clipping, by_angle}) {
      Polygon out(slots + 1, {7, 7});
      ASSERT_LE(method(pair.data(), &pair[vertices], vertices, out.data()).corners, slots);
      ASSERT_EQ(out.back().x, 7);
    }
  }
}

TEST(OverlapArithmetic, CountsThePolygonsInAnyPartOfATile) {
  for (int vertices = Overlap::min_vertices; vertices <= Overlap::max_vertices; ++vertices) {
    with_vertex_count(vertices, [&](auto count) {
      for (unsigned slots = 0; slots <= 4096; ++slots) {
        ASSERT_EQ(count.polygons_in(slots), slots / vertices) << slots << " / " << vertices;
      }
    });
  }
}

TEST(OverlapArithmetic, APolygonSharesExactlyItsOwnCornersWithItself) {
  const Polygon box{{0.1F, -0.7F}, {0.9F, 0.2F}, {-0.2F, 0.8F}, {-0.8F, -0.1F}};
  Polygon shared(8);
  ASSERT_EQ(by_clipping(box.data(), box.data(), 4, shared.data()).corners, 4);
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(same_bits(shared[i], box[i])) << i;
}

TEST(OverlapArithmetic, ARowInRegistersClipsLikeOneInMemory) {
  Batch batch(3000, 4, Kind::hard);
  answer_with(
      +[](const Vertex* a, const Vertex* b, int /*vertices*/, Vertex* slots) {
        std::copy_n(b, 4, std::copy_n(a, 4, slots));
        return clip_in_place(RegisterRow<8>{slots}, Exactly<4>{});
      },
      batch);
  EXPECT_EQ(batch.complaint(), "");
}

/// Two squares that share the unit square, with the right answer for a test to spoil.
class OverlapCheck : public testing::Test {
 protected:
  static constexpr float tolerance = 8 * 0x1p-23F * 8;
  static constexpr float rounding = 8 * 0x1p-23F * 2;

  void set_polygon(Polygon corners) {
    batch.corners[0] = static_cast<int>(corners.size());
    corners.resize(8, corners.empty() ? Vertex{0, 0} : corners.back());
    batch.polygon = corners;
  }

  Batch batch{{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, {{0, 0}, {0, 2}, {2, 2}, {2, 0}}};
};

TEST_F(OverlapCheck, HoldsTheAreaToItsTolerance) {
  batch.area[0] = 1 + 0.9F * tolerance;
  EXPECT_EQ(batch.complaint(), "");
  for (const float wrong : {1 + 1.1F * tolerance, 1 - 1.1F * tolerance, NAN}) {
    batch.area[0] = wrong;
    EXPECT_THAT(batch.complaint(), HasSubstr("wanted 1 within"));
  }
}

TEST_F(OverlapCheck, RefusesANegativeAreaHoweverSmall) {
  Batch touching({{0, 0}, {1, 0}, {0, 1}}, {{1, 1}, {1, 0}, {0, 1}});
  touching.area[0] = -1e-20F;
  EXPECT_THAT(touching.complaint(), HasSubstr("not negative"));
}

TEST_F(OverlapCheck, TakesAnyStartAndAnExtraCornerOnAnEdge) {
  set_polygon({{1, 1}, {0, 1}, {0, 0}, {0.5F, -0.9F * rounding}, {1, 0}});
  EXPECT_EQ(batch.complaint(), "");
}

TEST_F(OverlapCheck, RefusesAClockwisePolygonAMissingCornerAndAnEmptyOne) {
  for (const Polygon& wrong :
       {Polygon{{0, 0}, {0, 1}, {1, 1}, {1, 0}}, Polygon{{0, 0}, {1, 0}, {1, 1}}, Polygon{}}) {
    set_polygon(wrong);
    EXPECT_THAT(batch.complaint(), HasSubstr("enclose 1 "));
  }
}

TEST_F(OverlapCheck, RefusesACornerOutsideEitherPolygon) {
  for (const float x : {-1.2F * rounding, 1 + 1.2F * rounding}) {
    set_polygon({{x < 0 ? x : 0, 0}, {x < 0 ? 1 : x, 0}, {1, 1}, {0, 1}});
    EXPECT_THAT(batch.complaint(), HasSubstr("outside"));
  }
}

TEST_F(OverlapCheck, RefusesABadCountAndSlotsThatWereNotWritten) {
  const Batch right = batch;
  for (const int corners : {-1, 2, 9}) {
    batch.corners[0] = corners;
    EXPECT_THAT(batch.complaint(), HasSubstr("3 to 8 finite corners"));
  }
  for (const int slot : {1, 7}) {
    batch = right;
    batch.polygon[slot].y = NAN;
    EXPECT_THAT(batch.complaint(), HasSubstr("3 to 8 finite corners"));
  }
}

}  // namespace
}  // namespace warpgauge::overlap
