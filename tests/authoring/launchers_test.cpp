// `warpgauge::compare`, on functions for the host.

#include <cmath>
#include <numeric>
#include <set>
#include <sstream>

#include <cuda_bf16.h>

#include "authoring/support.hpp"
#include "warpgauge/compare.hpp"
#include "warpgauge/reports/json.hpp"

namespace warpgauge::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const CompareSettings on_cpu{.paths = {"cpu"}};

std::vector<std::string> timed(const core::Results& results) {
  std::vector<std::string> names;
  names.reserve(results.rows.size());
  for (const core::Row& row : results.rows) names.push_back(row.id.variant);
  return names;
}

std::string diagnosis_of(const core::Results& results, const std::string& variant) {
  for (const core::Failure& failure : results.failures) {
    if (failure.id.variant == variant) return failure.cause + ": " + failure.message;
  }
  return "it did not fail";
}

void twice(float* y, const float* x, int n) {
  for (int i = 0; i < n; ++i) y[i] = 2 * x[i];
}

TEST(Launchers, OnlyThoseThatAreRightGetATime) {
  const auto skips_last = [](float* y, const float* x, int n) { twice(y, x, n - 1); };
  const auto overruns = [](float* y, const float* x, int n) { twice(y, x, n + 1); };
  const auto spoils = [](float* y, float* x, int n) {
    twice(y, x, n);
    x[3] = 0;
  };
  const CompareResults results = compare(
      on_cpu, {{"right", twice}, {"skips", skips_last}, {"overruns", overruns}, {"spoils", spoils}},
      twice, out<float>(10, 10), in<float>(10, 10), 100);
  EXPECT_FALSE(results);
  EXPECT_THAT(timed(results), ElementsAre("right"));
  EXPECT_THAT(diagnosis_of(results, "skips"),
              AllOf(HasSubstr("unwritten: argument 1"), HasSubstr("(row 9, column 9)")));
  EXPECT_THAT(diagnosis_of(results, "overruns"), HasSubstr("out-of-bounds: argument 1"));
  EXPECT_THAT(diagnosis_of(results, "spoils"),
              AllOf(HasSubstr("changed-input: argument 2"), HasSubstr("scratch()")));
}

void scale_rows(float* y, const float* x, int rows, int columns, float factor) {
  for (int i = 0; i < rows * columns; ++i) y[i] = x[i] < 0 ? 0 : factor * x[i];
}

TEST(Launchers, VerifyVariesSizesValuesAndScalars) {
  const auto by_fours = [](float* y, const float* x, int rows, int columns, float factor) {
    scale_rows(y, x, 1, rows * columns / 4 * 4, factor);
  };
  const auto built_in = [](float* y, const float* x, int rows, int columns, float /*factor*/) {
    scale_rows(y, x, rows, columns, 2);
  };
  const auto swallows = [](float* y, const float* x, int rows, int columns, float factor) {
    for (int i = 0; i < rows * columns; ++i) y[i] = factor * std::fmax(x[i], 0.0F);
  };
  const CompareResults results = verify(
      {.on_cpu = true},
      {{"right", scale_rows}, {"fours", by_fours}, {"built-in", built_in}, {"swallows", swallows}},
      scale_rows, out<float>(6, 10), in<float>(6, 10), 6, 10, 2.0F);
  EXPECT_EQ(diagnosis_of(results, "right"), "it did not fail");
  EXPECT_THAT(diagnosis_of(results, "fours"), HasSubstr("other-size: "));
  EXPECT_THAT(diagnosis_of(results, "built-in"), HasSubstr("ignored-scalar: "));
  EXPECT_THAT(diagnosis_of(results, "swallows"), HasSubstr("lost-nan: "));
  EXPECT_THAT(results.text(), HasSubstr("3 failed"));
}

TEST(Launchers, VerifyFailsAStrayWriteOnValuesThatOnlyHaveToStayFinite) {
  const auto strays = [](float* y, const float* x, int n) {
    twice(y, x, n);
    if (std::any_of(x, x + n, [](float value) { return !(value < 500); })) y[n] = 0;
  };
  for (const char* stress : {"magnitude", "nan"}) {
    const CompareResults results =
        verify({.on_cpu = true, .stress = std::vector<std::string>{stress}}, {{"strays", strays}},
               twice, out<float>(60), in<float>(60), 60);
    EXPECT_THAT(diagnosis_of(results, "strays"), HasSubstr("out of bounds")) << results;
  }
}

TEST(Launchers, VerifyKeepsASizeOfWhichAFlatArrayMayBeAMultiple) {
  std::set<int> lengths;
  const auto weigh = [&](float* y, const float* x, const float* weights, int rows, int columns) {
    lengths.insert(columns);
    for (int i = 0; i < rows * columns; ++i) y[i] = x[i] * weights[i % columns];
  };
  EXPECT_TRUE(verify({.on_cpu = true}, {{"right", weigh}}, weigh, out<float>(60), in<float>(60),
                     in<float>(10), 6, 10));
  const auto told = [&](float* y, const float* x, const float* weights, int /*n*/, int rows,
                        int columns) { weigh(y, x, weights, rows, columns); };
  EXPECT_TRUE(verify({.on_cpu = true}, {{"right", told}}, told, out<float>(60), in<float>(60),
                     in<float>(10), 60, 6, 10));
  EXPECT_THAT(lengths, ElementsAre(10));
}

TEST(Launchers, TheCallersArraysAreUsedAndNeverWritten) {
  const std::vector<float> x{1.5, -2.5, 3.5};
  std::vector<float> y{10.25, 20.25, 30.25};
  int calls_on_own_values = 0;
  const auto add = [](float* sums, const float* terms, std::size_t n) {
    for (std::size_t i = 0; i < n; ++i) sums[i] += terms[i];
  };
  const auto counting = [&](float* sums, const float* terms, std::size_t n) {
    if (terms[0] == 1.5) {
      ++calls_on_own_values;
      EXPECT_EQ(sums[0], 10.25);
    }
    add(sums, terms, n);
  };
  EXPECT_TRUE(compare(on_cpu, {{"add", counting}}, add, in_out(y), in(x.data(), 3), x.size()));
  EXPECT_GT(calls_on_own_values, 3);
  EXPECT_THAT(y, ElementsAre(10.25, 20.25, 30.25));
}

TEST(Launchers, MayOverwriteScratchAndAreHeldToFreshInput) {
  const auto consuming = [](float* y, float* x, int n) {
    twice(y, x, n);
    std::fill_n(x, n, NAN);
  };
  const auto remembering = [kept = std::vector<float>()](float* y, const float* x, int n) mutable {
    if (kept.empty()) {
      kept.resize(n);
      twice(kept.data(), x, n);
    }
    std::ranges::copy(kept, y);
  };
  const CompareResults results =
      compare(on_cpu, {{"consuming", consuming}, {"remembering", remembering}}, twice,
              out<float>(99), scratch<float>(99), 99);
  EXPECT_THAT(timed(results), ElementsAre("consuming"));
  EXPECT_THAT(diagnosis_of(results, "remembering"), HasSubstr("stale-answer"));
}

TEST(Launchers, TheReferenceMayTakeFewerArgumentsAndWiderFloats) {
  const auto in_bfloat = [](__nv_bfloat16* y, const __nv_bfloat16* x, int n, float factor) {
    for (int i = 0; i < n; ++i) y[i] = __nv_bfloat16(factor * static_cast<float>(x[i]));
  };
  const auto with_factor = [&](float factor) {
    return compare(on_cpu, {{"mine", in_bfloat}}, twice, out<__nv_bfloat16>(999),
                   in<__nv_bfloat16>(999), 999, factor);
  };
  EXPECT_TRUE(with_factor(2));
  EXPECT_FALSE(with_factor(2.05F));
}

TEST(Launchers, AnOutputMayBeShorterThanTheInputs) {
  const auto narrowing = [](__nv_bfloat16* y, const float* x, int n) {
    for (int i = 0; i < n; ++i) y[i] = __nv_bfloat16(2 * x[i]);
  };
  EXPECT_TRUE(
      compare(on_cpu, {{"mine", narrowing}}, twice, out<__nv_bfloat16>(999), in<float>(999), 999));
}

TEST(Launchers, TheReferenceFindsZerosInItsOutputsAndMayHaveNoInput) {
  const auto adding = [](int* y, int n) {
    for (int i = 0; i < n; ++i) y[i] += i;
  };
  const auto counting = [](int* y, int n) { std::iota(y, y + n, 0); };
  const CompareResults results =
      compare(on_cpu, {{"counting", counting}, {"adding", adding}}, adding, out<int>(99), 99);
  EXPECT_THAT(timed(results), ElementsAre("counting"));
}

TEST(Launchers, GeneratedValuesKeepToTheirRange) {
  const auto ends = [](int* found, const int* values, int n) {
    found[0] = *std::min_element(values, values + n);
    found[1] = *std::max_element(values, values + n);
  };
  const auto told = [](int* found, const int* /*values*/, int /*n*/) {
    found[0] = -3;
    found[1] = 7;
  };
  EXPECT_TRUE(
      compare(on_cpu, {{"told", told}}, ends, out<int>(2), in<int>(999).between(-3, 7), 999));
}

TEST(Launchers, ALowerPrecisionMustBeNamed) {
  const auto rounded = [](float* y, const float* x, int n) {
    for (int i = 0; i < n; ++i) y[i] = 2 * static_cast<float>(__nv_bfloat16(x[i]));
  };
  const CompareResults results =
      compare(on_cpu, {{"silent", rounded}, {"named", rounded, {.tolerance = "bf16"}}}, twice,
              out<float>(999), in<float>(999), 999);
  EXPECT_THAT(timed(results), ElementsAre("named"));
  EXPECT_THAT(diagnosis_of(results, "silent"), HasSubstr("tolerance = \"bf16\""));
}

/// A plain loop over many floats is far less exact than a kernel's tree.
struct LongSum {
  int n;
  double low;
  bool of_squares;
};

class FloatLoop : public testing::TestWithParam<LongSum> {};

TEST_P(FloatLoop, AllowsForItsOwnErrorAndNoMore) {
  const LongSum sum = GetParam();
  const auto term = [&](float x) { return sum.of_squares ? x * x : x; };
  const auto in_float = [&](float* total, const float* x, int n) {
    *total = 0;
    for (int i = 0; i < n; ++i) *total += term(x[i]);
  };
  const auto exact = [&](float* total, const float* x, int n) {
    *total = static_cast<float>(std::transform_reduce(x, x + n, 0.0, std::plus{}, term));
  };
  const auto short_of_some = [&](float* total, const float* x, int n) {
    exact(total, x, n - n / 100);
  };
  const CompareResults results =
      compare(on_cpu, {{"exact", exact}, {"short", short_of_some}}, in_float, out<float>(1),
              in<float>(sum.n).between(sum.low, 1), sum.n);
  EXPECT_THAT(timed(results), ElementsAre("exact")) << results;
}

INSTANTIATE_TEST_SUITE_P(Launchers, FloatLoop,
                         testing::Values(LongSum{1 << 22, -1, false}, LongSum{1 << 22, 0, false},
                                         LongSum{1 << 20, -1, true}, LongSum{1000, 0, false}));

TEST(Launchers, AReferenceThatIsTooCoarseToJudgeIsNamed) {
  const auto in_float = [](float* total, const float* x, int n) {
    *total = std::inner_product(x, x + n, x, 0.0F);
  };
  const auto exact = [](float* total, const float* x, int n) {
    *total = static_cast<float>(std::inner_product(x, x + n, x, 0.0));
  };
  constexpr int n = 1 << 24;
  EXPECT_THAT(
      diagnosis_of(compare(on_cpu, {{"exact", exact}}, in_float, out<float>(1), in<float>(n), n),
                   "exact"),
      HasSubstr("keep that sum in a double"));
}

TEST(Launchers, BadArgumentsAreRefusedByName) {
  const auto refused = [](const char* text) { return ThrowsMessage<UsageError>(HasSubstr(text)); };
  const auto with = [](const CompareSettings& settings, const ArrayArgument<float>& y,
                       const ArrayArgument<float>& x) {
    return [=] { compare(settings, {{"mine", twice}}, twice, y, x, 4); };
  };
  const std::vector<float> values(4);
  const ArrayArgument<float> y = out<float>(4);
  EXPECT_THAT(with(on_cpu, y, in(values, 2, 3)),
              refused("argument 2, of shape (2, 3), is longer than"));
  EXPECT_THAT(with(on_cpu, y, in<float>(-4)), refused("negative"));
  EXPECT_THAT(with(on_cpu, y, in<float>(1L << 40, 1L << 40)), refused("too large"));
  EXPECT_THAT(with(on_cpu, y, in(static_cast<float*>(nullptr), 4)), refused("null pointer"));
  EXPECT_THAT(with(on_cpu, y, in(values).between(0, 1)), refused("is not generated"));
  EXPECT_THAT(with(on_cpu, y, in<float>(4).between(1, 0)), refused("from low to high"));
  EXPECT_THAT(with(on_cpu, in<float>(4), in(values)), refused("no argument is out()"));
  EXPECT_THAT(with(on_cpu, in_out(values), in(values)), refused("overlaps argument 2"));
  EXPECT_THAT(with(on_cpu, y, in<float>(3)), refused("declared too small"));
  EXPECT_THAT(with(on_cpu, out<float>(3), in(values)),
              refused("the reference does not keep to the extents of argument 1"));
  EXPECT_THAT(with({.paths = {"pined"}}, y, in(values)), refused("pinned"));
  EXPECT_THAT(with({.paths = {"cpu", "device"}}, y, in(values)), refused("stands alone"));
  EXPECT_THAT([&] { compare(on_cpu, {{"a", twice}, {"a", twice}}, twice, y, in(values), 4); },
              refused("already taken"));
}

TEST(Launchers, ResultsArePrintedAndSaved) {
  const CompareResults results = compare({.name = "doubling", .paths = {"cpu"}}, {{"mine", twice}},
                                         twice, out<float>(64), in<float>(64), 64);
  std::ostringstream printed;
  printed << results;
  EXPECT_THAT(printed.str(), AllOf(HasSubstr("doubling"), HasSubstr("mine")));
  const TemporaryFolder folder;
  results.save(folder.path());
  EXPECT_EQ(reports::read_results(folder.path()).rows.at(0).bytes_read, 256);
  EXPECT_TRUE(std::filesystem::exists(folder / "report.html"));
}

TEST(Launchers, WithNoGpuEveryCaseIsSkipped) {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0) GTEST_SKIP() << "there is a GPU";
  const CompareResults results = compare({{"mine", twice}}, twice, out<float>(4), in<float>(4), 4);
  EXPECT_FALSE(results);
  EXPECT_THAT(results.text(), HasSubstr("it needs a GPU"));
}

}  // namespace
}  // namespace warpgauge::test
