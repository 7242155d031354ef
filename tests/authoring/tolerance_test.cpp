#include <bit>
#include <cmath>
#include <utility>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "authoring/support.hpp"

namespace warpgauge::test {
namespace {

using testing::HasSubstr;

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
        .variant("tf32", [](auto io, const auto& params,
                            Context<Host>&) { multiply<float>(io, params, to_tf32); })
        .variant("allowed-tf32",
                 [](auto io, const auto& params, Context<Host>&) {
                   multiply<float>(io, params, to_tf32);
                 },
                 {.tolerance = "tf32"})
        .variant("bf16-sum-as-tf32",
                 [](auto io, const auto& params, Context<Host>&) {
                   multiply<__nv_bfloat16>(io, params, to_tf32);
                 },
                 {.tolerance = "tf32"});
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

TEST_F(Products, AFailureNamesThePrecisionThatWouldAllowIt) {
  const std::string sizes = "type=f32 m=16 n=16 k=512";
  EXPECT_THAT(failure(on_cpu("tf32", sizes)), HasSubstr("behaves like TF32"));
  const core::Row row = run(on_cpu("allowed-tf32", sizes), options()).rows.at(0);
  EXPECT_NEAR(row.bits, 11, 1);
  EXPECT_EQ(row.precision, "tf32");
  EXPECT_THAT(failure(on_cpu("bf16-sum-as-tf32", sizes)), HasSubstr(" wrong, first at"));
}

TEST_F(Products, APresetRunsEveryTypeAndEachRowGivesItsFigures) {
  const core::Results results = run(on_cpu("backwards"), options());
  std::string seen;
  for (const core::Row& row : results.rows) {
    seen += core::to_text(*core::find(row.id.params, "type")) + ":" + row.arithmetic + " ";
    EXPECT_GT(row.tolerance, 0);
    EXPECT_EQ(row.precision, row.arithmetic);
    EXPECT_EQ(row.bound_by, "host memory");
  }
  EXPECT_EQ(seen, "f32:f32 f16:f16 bf16:bf16 f64:f64 ");
  EXPECT_THAT(refusal(on_cpu("backwards", "type=f33")), HasSubstr("did you mean 'f32'"));
}

/// The running sum of positive numbers, whose later elements are a million times the first.
struct RunningSum {
  struct Params {
    std::int64_t n = 1 << 20;
  };
  template <class Space>
  struct Io {
    View<const float, Space> x;
    View<float, Space> sums;
  };
  template <class Real>
  static void reference(const Io<Host>& io, const Params& params) {
    Real sum = 0;
    for (std::int64_t i = 0; i < params.n; ++i) io.sums[i] = float(sum += std::abs(io.x[i]));
  }
};

template <bool is_inclusive>
void scan(RunningSum::Io<Host> io, const RunningSum::Params& params, Context<Host>& /*context*/) {
  double sum = 0;
  for (std::int64_t i = 0; i < params.n; ++i) {
    const double before = std::exchange(sum, sum + std::abs(io.x[i]));
    io.sums[i] = float(is_inclusive ? sum : before);
  }
}

using Scans = Authoring;

TEST_F(Scans, LargeElementsDoNotExcuseTheSmallOnes) {
  add_workload<RunningSum>(registry, "mine")
      .variant("inclusive", scan<true>)
      .variant("exclusive", scan<false>);
  EXPECT_EQ(failure(on_cpu("inclusive", "n=2^20")), "");
  EXPECT_THAT(failure(on_cpu("exclusive", "n=2^20")), HasSubstr("first at [0]: got 0"));
}

TEST_F(Scans, AnUnknownPrecisionIsRefused) {
  auto workload = add_workload<RunningSum>(registry, "mine");
  EXPECT_THAT([&] { workload.variant("rough", scan<true>, {.tolerance = "tf33"}); },
              testing::ThrowsMessage<UsageError>(HasSubstr("did you mean 'tf32'")));
}

}  // namespace
}  // namespace warpgauge::test
