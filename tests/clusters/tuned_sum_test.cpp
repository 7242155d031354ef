// What the harness's check cannot ask of cluster-sum's variants: float64's accuracy, and right
// answers from the kernels that `tuned` chooses on other GPUs.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "sum_calls.hpp"
#include "support/harness.hpp"

namespace warpgauge {
namespace {

/// Half of the items fall into the last three clusters, whose bins overflow again and again.
template <class Value, class Draw>
test::SumInput<Value> skewed_input(std::int64_t n, std::int64_t k, const Draw& draw) {
  std::mt19937 random(n + k);
  test::SumInput<Value> input{k};
  for (std::int64_t i = 0; i < n; ++i) {
    const auto back = static_cast<std::int64_t>(random() % (i % 2 == 0 ? k : std::min(k, 3L)));
    input.add(k - 1 - back, draw(k - 1 - back, random));
  }
  return input;
}

template <class Value>
void expect_exact_on_each_gpu(const test::SumInput<Value>& input) {
  std::vector<std::uint32_t> counts(input.k);
  std::vector<typename test::SumOutput<Value>::Sum> sums(input.k);
  for (std::int64_t i = 0; i < input.size(); ++i) {
    ++counts[input.clusters[i]];
    sums[input.clusters[i]] += input.values[i];
  }
  for (const GpuTraits& gpu : test::gpus_to_imitate()) {
    const auto got = sum_on_gpu(cluster_sum::tuned, input, gpu);
    EXPECT_TRUE(got.counts == counts) << gpu.multiprocessors << " multiprocessors";
    EXPECT_TRUE(got.sums == sums) << gpu.multiprocessors << " multiprocessors";
  }
}

/// The numbers of clusters reach each kernel, on each of the imitated GPUs.
class TunedSum : public testing::TestWithParam<int> {
 protected:
  static constexpr std::int64_t n = 1'700'003;

  void SetUp() override { SKIP_WITHOUT_GPU(); }
};

INSTANTIATE_TEST_SUITE_P(All, TunedSum,
                         testing::Values(2, 1000, 9'001, 30'011, 30'012, 70'001, 300'007,
                                         4'500'001));

TEST_P(TunedSum, IsExactForIntegers) {
  const auto draw = [](std::int64_t cluster, std::mt19937& random) {
    // Neighbouring clusters overflow upwards, downwards and both ways.
    if (cluster % 3 == 0) return std::numeric_limits<std::int32_t>::max();
    if (cluster % 3 == 1) return std::numeric_limits<std::int32_t>::min();
    return static_cast<std::int32_t>(random());
  };
  expect_exact_on_each_gpu(skewed_input<std::int32_t>(n, GetParam(), draw));
}

/// Every partial sum of these values fits a float64, and almost none fits a float32.
float draw_long_float(std::int64_t /*cluster*/, std::mt19937& random) {
  return std::ldexp(static_cast<float>(random() % (1 << 24)) - 0x1p22F, -10);
}

TEST_P(TunedSum, LosesNoBitThatAFloat64Holds) {
  expect_exact_on_each_gpu(skewed_input<float>(n, GetParam(), draw_long_float));
}

std::int32_t draw_any_integer(std::int64_t /*cluster*/, std::mt19937& random) {
  return static_cast<std::int32_t>(random());
}

TEST(TunedSumOfFewItems, IsExactOnBothSidesOfEachLimit) {
  SKIP_WITHOUT_GPU();
  for (const int n : {1, 4096, 4097, 8192, 8193, 16'384, 131'071, 131'072}) {
    for (const int k : {1, 65, 2049, 32'768, 32'769}) {
      SCOPED_TRACE(testing::Message() << "n=" << n << " k=" << k);
      expect_exact_on_each_gpu(skewed_input<std::int32_t>(n, k, draw_any_integer));
      expect_exact_on_each_gpu(skewed_input<float>(n, k, draw_long_float));
    }
  }
}

// With this many clusters the items go through the cache, and a block takes one row or several.
TEST(TunedSumOfSparseClusters, IsExactWhereverTheLastBlockEnds) {
  SKIP_WITHOUT_GPU();
  for (const int n : {8704, 32'768, 40'001, 524'288, 524'289, 1'572'863}) {
    SCOPED_TRACE(testing::Message() << "n=" << n);
    expect_exact_on_each_gpu(skewed_input<std::int32_t>(n, 200'003, draw_any_integer));
    expect_exact_on_each_gpu(skewed_input<float>(n, 200'003, draw_long_float));
  }
}

// A tile's first and last keys suggest that it is sorted, and a stray between them refutes that.
TEST(TunedSumOfSortedKeys, IsExactWithStraysAmongThem) {
  SKIP_WITHOUT_GPU();
  constexpr std::int64_t n = 1'700'003;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (const std::int64_t k : {70'001, 300'007, 843'001}) {
    test::SumInput<std::int32_t> integers{k};
    test::SumInput<float> floats{k};
    for (std::int64_t i = 0; i < n; ++i) {
      const bool strays = random() % 20'000 == 0;
      const std::int64_t cluster = (strays ? static_cast<std::int64_t>(random() % n) : i) * k / n;
      integers.add(cluster, static_cast<std::int32_t>(random()));
      floats.add(cluster, static_cast<float>(random() % (1 << 24)));
    }
    expect_exact_on_each_gpu(integers);
    expect_exact_on_each_gpu(floats);
  }
}

}  // namespace
}  // namespace warpgauge
