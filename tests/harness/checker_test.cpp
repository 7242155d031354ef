#include "warpgauge/reference/checker.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include "problem/diagnosis.hpp"

namespace warpgauge {
namespace {

template <class T>
bool passes(T got, T want, Tolerance tolerance) {
  Checker checker;
  checker.near(View<T, Host>::unchecked(&got, 1), View<T, Host>::unchecked(&want, 1), tolerance);
  return checker.passed();
}

TEST(Checker, ToleranceIsAbsoluteRelativeAndUlps) {
  EXPECT_TRUE(passes(1.5, 1.0, {.absolute = 0.5}));
  EXPECT_FALSE(passes(1.51, 1.0, {.absolute = 0.5}));
  EXPECT_TRUE(passes(-101.0, -100.0, {.relative = 0.01}));
  EXPECT_FALSE(passes(-102.0, -100.0, {.relative = 0.01}));
  EXPECT_TRUE(passes(1 + 0x1p-22F, 1.0F, {.ulps = 2}));
  EXPECT_FALSE(passes(1 + 0x3p-23F, 1.0F, {.ulps = 2}));
  EXPECT_TRUE(passes(7, 9, {.absolute = 2}));
}

TEST(Checker, UlpsAreThoseOfTheElementsOwnType) {
  EXPECT_TRUE(passes(__half(1 + 0x1p-10F), __half(1.0F), {.ulps = 1}));
  EXPECT_FALSE(passes(__half(1 + 0x1p-9F), __half(1.0F), {.ulps = 1}));
  EXPECT_TRUE(passes(__nv_bfloat16(1 + 0x1p-7F), __nv_bfloat16(1.0F), {.ulps = 1}));
  EXPECT_FALSE(passes(__nv_bfloat16(1 + 0x1p-6F), __nv_bfloat16(1.0F), {.ulps = 1}));
}

TEST(Checker, NanIsWithinNoTolerance) {
  EXPECT_FALSE(passes(NAN, 1.0F, {.absolute = HUGE_VAL}));
  EXPECT_FALSE(passes(NAN, NAN, {.absolute = 1}));
  EXPECT_FALSE(passes(1.0F, HUGE_VALF, {.relative = 1}));
  EXPECT_TRUE(passes(HUGE_VALF, HUGE_VALF, {}));
}

TEST(Checker, LargeIntegersAreNotRoundedIntoAgreement) {
  constexpr std::int64_t large = std::int64_t{1} << 60;
  EXPECT_FALSE(passes(large + 1, large, {}));
  EXPECT_TRUE(passes(large + 1, large, {.absolute = 1}));
}

TEST(Checker, ExactMeansBits) {
  std::vector<float> got{0.0F, NAN};
  std::vector<float> want{-0.0F, NAN};
  Checker checker;
  checker.exact(View<float, Host>(got), View<float, Host>(want));
  ASSERT_EQ(checker.findings().size(), 1U);
  EXPECT_EQ(checker.findings()[0].wrong.count, 1);
  EXPECT_EQ(checker.findings()[0].wrong.first, 0);
}

TEST(Checker, ReportsTheLargestShareOfTheTolerance) {
  std::vector<double> got{1.125, 0.75};
  std::vector<double> want{1, 1};
  Checker checker;
  checker.near(View<double, Host>(got), View<double, Host>(want), {.absolute = 1});
  EXPECT_EQ(checker.error_share(), 0.25);
}

/// The diagnosis for 0, 1, 2, ... with `value` put at `indices`.
std::string diagnosis(int size, const std::vector<int>& indices, int value, Shape shape = {}) {
  std::vector<int> want(size);
  std::iota(want.begin(), want.end(), 0);
  std::vector<int> got = want;
  for (const int i : indices) got[i] = value;
  Checker checker(0xff);
  checker.exact(View<int, Host>(got), View<int, Host>(want));
  return bench::diagnose(checker.findings().at(0), {.name = "out", .shape = std::move(shape)});
}

std::vector<int> indices(int first, int last, int step = 1) {
  std::vector<int> all;
  for (int i = first; i <= last; i += step) all.push_back(i);
  return all;
}

TEST(Diagnosis, NamesTheFirstWrongElementWithBothValues) {
  EXPECT_EQ(diagnosis(10, {7}, 3),
            "out: 1 of 10 elements is wrong, first at [7]: got 3, wanted 7 exactly");
}

TEST(Diagnosis, FindsAnUnwrittenRunAcrossThreads) {
  EXPECT_EQ(
      diagnosis(100000, indices(4352, 81919), -1),
      "out: 77568 of 100000 elements are wrong, first at [4352]: got -1, wanted 4352 exactly; "
      "elements 4352..81919 were never written (unless the variant wrote -1)");
}

TEST(Diagnosis, FindsAStride) {
  EXPECT_TRUE(diagnosis(100000, indices(31, 99999, 32), 0)
                  .ends_with("they are elements 31..99999 in steps of 32"));
}

TEST(Diagnosis, ClaimsNoPatternWhereThereIsNone) {
  EXPECT_TRUE(diagnosis(100, {2, 4, 10}, 0).ends_with("the last is at [10]"));
  EXPECT_TRUE(
      diagnosis(100, {2, 4, 10}, -1)
          .ends_with(
              "3 elements from [2] to [10] were never written (unless the variant wrote -1)"));
}

TEST(Diagnosis, SpeaksOfAMatrixInRowsAndColumns) {
  EXPECT_EQ(
      diagnosis(20, {4, 9, 14, 19}, -1, matrix(4, 5)),
      "out: 4 of 20 elements are wrong, first at (row 0, column 4): got -1, wanted 4 exactly; "
      "rows 0..3 of column 4 were never written (unless the variant wrote -1)");
}

}  // namespace
}  // namespace warpgauge
