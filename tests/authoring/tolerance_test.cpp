#include "warpgauge/reference/tolerance.hpp"

#include <bit>
#include <cmath>
#include <vector>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "authoring/support.hpp"

namespace warpgauge::test {
namespace {

using testing::HasSubstr;

template <class Working>
Tolerance tolerance_of(std::vector<Working> working, std::vector<double> precise) {
  return reference::derive_tolerance(Checker::elements_of(View<Working, Host>(working)),
                                     Checker::elements_of(View<double, Host>(precise)));
}

TEST(DerivedTolerance, IsSixteenTimesTheReferencesError) {
  // The mean is 2. The error at 3 is 2^-10, of which one step of 2^-22 is for storing it.
  const Tolerance tolerance = tolerance_of<float>({1, 3 + 0x1p-10F}, {1, 3});
  EXPECT_DOUBLE_EQ(tolerance.relative, 16 * (0x1p-10 - 0x1p-22) / 5);
  EXPECT_DOUBLE_EQ(tolerance.absolute, 2 * tolerance.relative);
  EXPECT_EQ(tolerance.ulps, 2);
}

TEST(DerivedTolerance, IsAtLeastOneRoundingAndIgnoresWhatIsNotFinite) {
  EXPECT_EQ(tolerance_of<float>({1, NAN, INFINITY}, {1, 5, 7}).absolute, 16 * 0x1p-24);
  EXPECT_EQ(tolerance_of<double>({1}, {1}).relative, 16 * 0x1p-53);
  EXPECT_EQ(tolerance_of<float>({}, {}).absolute, 0);
}

/// The mean that a tolerance was derived with, for an answer that the reference gets exactly.
double mean_behind(const std::vector<double>& answer) {
  const Tolerance tolerance = tolerance_of<double>(answer, answer);
  return tolerance.absolute / tolerance.relative;
}

TEST(DerivedTolerance, LeavesFillersOutOfTheMean) {
  EXPECT_EQ(mean_behind({1, -3, -1e9, -2e9}), 2);
  EXPECT_EQ(mean_behind({1, -3, -65504}), 2);
  EXPECT_EQ(mean_behind({1, -3, 1e30, 1e30, 1e30}), 2);
}

TEST(DerivedTolerance, TakesNoOtherLargeValuesForFillers) {
  EXPECT_EQ(mean_behind({0x1p-40, 1}), (1 + 0x1p-40) / 2);  // far apart, but not huge
  EXPECT_EQ(mean_behind({100, 40'000}), 20'050);            // huge, but not far apart
  EXPECT_EQ(mean_behind({0, 1e9}), 5e8);                    // no ordinary value to go by
  EXPECT_EQ(mean_behind({1e6, 3e6}), 2e6);
}

TEST(DerivedTolerance, DoesNotMultiplyTheRoundingOfAShortOutput) {
  EXPECT_EQ(tolerance_of<__nv_bfloat16>({__nv_bfloat16(1.0F)}, {1.003}).relative, 16 * 0x1p-24);
}

/// Adds the products backwards, in `Sum`, after `round` has had each factor.
template <class Sum>
void multiply(const auto& io, const auto& params, const auto& round) {
  using T = typename decltype(io.c)::Element;
  for (std::int64_t i = 0; i < io.c.size(); ++i) {
    Sum sum{};
    for (std::int64_t step = params.k; step-- > 0;) {
      const double a = round(as_double(io.a[i / params.n * params.k + step]));
      const double b = round(as_double(io.b[step * params.n + i % params.n]));
      sum = from_double<Sum>(as_double(sum) + a * b);
    }
    io.c[i] = from_double<T>(as_double(sum));
  }
}

double to_tf32(double value) {
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(float(value)) + 0x1000) & ~0x1fffU);
}

class Products : public Authoring {
 protected:
  void SetUp() override {
    add_workload<ForTypes<Product, float, __half, __nv_bfloat16, double>>(registry, "mine")
        .variant("backwards",
                 [](auto io, const auto& params, Context<Host>&) {
                   using Sum = std::conditional_t<sizeof(io.c[0]) == 8, double, float>;
                   multiply<Sum>(io, params, std::identity{});
                 })
        .variant("float-sum", [](auto io, const auto& params,
                                 Context<Host>&) { multiply<float>(io, params, std::identity{}); })
        .variant("half-sum", [](auto io, const auto& params,
                                Context<Host>&) { multiply<__half>(io, params, std::identity{}); })
        .variant("tf32", [](auto io, const auto& params, Context<Host>&) {
          multiply<float>(io, params, to_tf32);
        });
  }
};

// One output is the hard case: the reference's error on it may be next to nothing.
TEST_F(Products, ARightVariantPassesInEveryTypeForManySeeds) {
  for (const char* sizes : {"m=1 n=1 k=3000", "m=1 n=1 k=2", "m=9 n=7 k=100"}) {
    for (std::uint64_t seed = 1; seed < 21; seed += 3) {
      bench::Selection selection = on_cpu("backwards", sizes);
      selection.seed = seed;
      EXPECT_EQ(failure(selection), "") << sizes << " and seed " << seed;
    }
  }
}

TEST_F(Products, LessPreciseArithmeticFails) {
  EXPECT_THAT(failure(on_cpu("tf32", "type=f32 m=8 n=8 k=4096")), HasSubstr("first at (row "));
  EXPECT_THAT(failure(on_cpu("float-sum", "type=f64 m=8 n=8 k=64")), HasSubstr(" wrong, first at"));
  EXPECT_THAT(failure(on_cpu("half-sum", "type=f16 m=8 n=8 k=512")), HasSubstr(" wrong, first at"));
}

TEST_F(Products, APresetRunsEveryTypeAndEachRowGivesItsFigures) {
  const core::Results results = run(on_cpu("backwards"), options());
  std::string seen;
  for (const core::Row& row : results.rows) {
    seen += core::to_text(*core::find(row.id.params, "type")) + ":" + row.arithmetic + " ";
    EXPECT_GT(row.tolerance, 0);
    EXPECT_LT(row.tolerance, row.arithmetic == "f64" ? 1e-12 : 1e-4);
    EXPECT_EQ(row.bound_by, "host memory");
  }
  EXPECT_EQ(seen, "f32:f32 f16:f16 bf16:bf16 f64:f64 ");
  EXPECT_THAT(refusal(on_cpu("backwards", "type=f33")), HasSubstr("did you mean 'f32'"));
}

}  // namespace
}  // namespace warpgauge::test
