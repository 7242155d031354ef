// The workload accepts an error of 1e-5, so that a user's variant may add in float32. The built-in
// variants promise more, and these tests hold them to it.

#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "rational_sum.hpp"
#include "support/harness.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge {

void add_cluster_sum(Registry& registry);

namespace {

using Groups = std::vector<std::vector<float>>;

/// Values of both signs and of very different sizes, so that nearly every addition rounds.
Groups uneven_groups(int k, int items_each) {
  std::mt19937 random(k);
  Groups groups(k);
  for (std::vector<float>& group : groups) {
    for (int i = 0; i < items_each; ++i) {
      const float significand = static_cast<float>(random() % (1 << 24)) - 0x1p23F;
      group.push_back(std::ldexp(significand, static_cast<int>(random() % 60) - 50));
    }
  }
  return groups;
}

std::vector<double> sums_from(const test::Runner& runner, const Groups& groups) {
  std::string items = "cluster,value\n";
  for (std::size_t i = 0; i < groups.front().size(); ++i) {
    for (std::size_t cluster = 0; cluster < groups.size(); ++cluster) {
      items += fmt::format("{},{}\n", cluster, groups[cluster][i]);
    }
  }
  const test::TemporaryFolder folder;
  return test::column<double>(runner.answer("type=f32", folder.write("items.csv", items)), "sum");
}

using SumAccuracy = test::EveryVariant;
INSTANTIATE_TEST_SUITE_P(All, SumAccuracy,
                         testing::ValuesIn(test::runners(add_cluster_sum, "cluster-sum")),
                         test::runner_name);

// In any order, m additions in float64 err by at most about m x 2^-53 of the sum of magnitudes.
TEST_P(SumAccuracy, IsThatOfFloat64) {
  for (const Groups& groups : {uneven_groups(3, 7), uneven_groups(100, 300)}) {
    const std::vector<double> sums = sums_from(GetParam(), groups);
    for (std::size_t cluster = 0; cluster < groups.size(); ++cluster) {
      double magnitude = 0;
      for (const float value : groups[cluster]) magnitude += std::abs(value);
      const double bound = static_cast<double>(groups[cluster].size()) * 0x1p-53 * magnitude;
      EXPECT_NEAR(sums[cluster], test::rounded_rational_sum(groups[cluster]), bound);
    }
  }
}

std::vector<test::Runner> reproducible_on_every_path() {
  std::vector<test::Runner> runners;
  runners.reserve(core::path_kinds.size());
  for (const core::PathKind& path : core::path_kinds) {
    runners.push_back({add_cluster_sum, "cluster-sum", "reproducible", std::string(path.name)});
  }
  return runners;
}

using ReproducibleOnPath = test::EveryVariant;
INSTANTIATE_TEST_SUITE_P(All, ReproducibleOnPath, testing::ValuesIn(reproducible_on_every_path()),
                         test::runner_name);

TEST_P(ReproducibleOnPath, GivesTheRationalSumsInChunksOfAnyLength) {
  const Groups groups = uneven_groups(20, 300);
  std::vector<double> exact;
  for (const std::vector<float>& group : groups) exact.push_back(test::rounded_rational_sum(group));
  test::Runner runner = GetParam();
  for (const std::int64_t chunk_items : {0, 333, 3000}) {
    if (chunk_items != 0 && !core::path_named(runner.path).takes_chunks()) break;
    runner.chunk_items = chunk_items;
    EXPECT_EQ(sums_from(runner, groups), exact) << "chunks of " << chunk_items;
  }
}

}  // namespace
}  // namespace warpgauge
