#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "cluster_group/room.hpp"
#include "cluster_keys.hpp"
#include "cluster_sum/carry.cuh"
#include "cluster_sum/halving.cuh"
#include "clusters/keys.hpp"
#include "warpgauge/reference/cluster_group.hpp"
#include "warpgauge/reference/cluster_sum.hpp"

namespace warpgauge {
namespace {

using Keys = ClusterParams::Keys;

TEST(ClusterParams, HaveNoPaddingForCompilersToDisagreeOn) {
  EXPECT_TRUE(std::has_unique_object_representations_v<ClusterParams>);
}

TEST(Carry, TwoWordsHoldTheExactSum) {
  constexpr std::int64_t lowest = std::numeric_limits<std::int32_t>::min();
  constexpr std::int64_t highest = std::numeric_limits<std::int32_t>::max();
  const std::vector<std::pair<std::int64_t, std::int64_t>> ranges{
      {lowest, highest}, {lowest, -1}, {lowest, lowest}, {highest, highest}, {-3, 3}};
  Dice dice(1);
  for (const auto& [least, most] : ranges) {
    std::uint32_t low = cluster_sum::low_word_start;
    std::int32_t high = 0;
    std::int64_t sum = 0;
    for (int i = 0; i < 10'000; ++i) {
      const auto value = static_cast<std::int32_t>(least + dice.below(most - least + 1));
      high += cluster_sum::high_word_change(low, value);
      low += static_cast<std::uint32_t>(value);
      sum += value;
      ASSERT_EQ(cluster_sum::join_words(low, high), sum);
    }
  }
}

TEST(HalvingTree, LosesNoItemAtAnyCountOrWithRoundsToSpare) {
  for (std::int64_t count = 1; count <= 130; ++count) {
    std::vector<std::int64_t> values(count);
    std::iota(values.begin(), values.end(), 1);
    for (int round = 0; round < 8; ++round) {
      for (std::int64_t item = 0; item < count; ++item) {
        cluster_sum::fold(values.data(), count, round, item);
      }
    }
    EXPECT_EQ(values[0], count * (count + 1) / 2);
  }
}

TEST(KeyBits, AreTheFewestThatHoldEveryId) {
  EXPECT_EQ(clusters::key_bits(1), 1);
  EXPECT_EQ(clusters::key_bits(4), 2);
  EXPECT_EQ(clusters::key_bits(5), 3);
  EXPECT_EQ(clusters::key_bits(formats::max_cluster_count), 28);
}

TEST(RunStart, IsTheLowerBound) {
  const std::vector<std::uint32_t> sorted{1, 1, 1, 2, 5, 5, 7};
  for (std::uint32_t key = 0; key < 9; ++key) {
    EXPECT_EQ(clusters::run_start<Host>(sorted, key),
              std::ranges::lower_bound(sorted, key) - sorted.begin());
  }
}

TEST(Room, NumbersEachOfItsWordsOnceFromASectorBoundary) {
  using cluster_group::sector_words;
  alignas(32) const std::array<std::uint32_t, sector_words> sector{};
  for (const std::uint32_t start : {0U, 5U, 1U << 31, ~0U - 20}) {
    for (std::uint32_t skew = 0; skew < sector_words; ++skew) {
      for (std::uint32_t size = 1; size <= 20; ++size) {
        const cluster_group::Room room{start, start + size};
        std::vector<std::uint32_t> indices(size);
        for (std::uint32_t place = 0; place < size; ++place) {
          indices[place] = room.index(&sector[skew], place);
        }
        if (size >= sector_words) {
          EXPECT_EQ((skew + indices[0]) % sector_words, 0U);
        }
        std::vector<std::uint32_t> ascending(size);
        std::iota(ascending.begin(), ascending.end(), start);
        std::ranges::rotate(indices, std::ranges::min_element(indices));
        EXPECT_EQ(indices, ascending);
      }
    }
  }
}

std::vector<std::int32_t> generated(const ClusterParams& params, std::uint64_t seed = 1) {
  std::vector<std::int32_t> ids(params.n);
  Random random(seed);
  generate_clusters(ids, params, random);
  return ids;
}

std::vector<double> shares(const ClusterParams& params) {
  std::vector<double> each(params.k);
  for (const std::int32_t id : generated(params)) each.at(id) += 1 / static_cast<double>(params.n);
  return each;
}

TEST(GeneratedKeys, UniformOnesShareEqually) {
  for (const double share : shares({200'000, 10, Keys::uniform})) EXPECT_NEAR(share, 0.1, 0.004);
}

TEST(GeneratedKeys, ZipfOnesFallWithTheirRank) {
  const std::vector<double> each = shares({200'000, 11, Keys::zipf});
  double harmonic = 0;
  for (int rank = 1; rank <= 11; ++rank) harmonic += 1.0 / rank;
  for (int rank = 1; rank <= 11; ++rank) EXPECT_NEAR(each[rank - 1], 1 / (rank * harmonic), 0.004);
}

TEST(GeneratedKeys, AHotClusterHoldsNineTenths) {
  EXPECT_NEAR(std::ranges::max(shares({200'000, 1000, Keys::hot})), 0.9, 0.004);
}

TEST(GeneratedKeys, SortedOnesAscendAndDependOnTheSeed) {
  const ClusterParams params{10'000, 7, Keys::sorted};
  const std::vector<std::int32_t> ids = generated(params);
  EXPECT_TRUE(std::ranges::is_sorted(ids));
  EXPECT_EQ(ids.back(), 6);
  EXPECT_NE(ids, generated(params, 2));
}

const std::vector<std::int32_t> founding_clusters{0, 2, 3, 2, 1, 3, 1, 3};

bool grouping_passes(std::vector<std::uint32_t> offsets, std::vector<std::uint32_t> indices) {
  std::vector<std::uint32_t> right_offsets(5);
  std::vector<std::uint32_t> right_indices(8);
  const ClusterGroup::Io<Host> want{founding_clusters, right_offsets, right_indices};
  reference::cluster_group(want, {.n = 8, .k = 4});
  Checker checker;
  reference::check_cluster_group({founding_clusters, offsets, indices}, want, checker);
  return checker.passed();
}

TEST(GroupCheck, AcceptsAnyOrderWithinACluster) {
  EXPECT_TRUE(grouping_passes({0, 1, 3, 5, 8}, {0, 4, 6, 1, 3, 2, 5, 7}));
  EXPECT_TRUE(grouping_passes({0, 1, 3, 5, 8}, {0, 6, 4, 3, 1, 7, 2, 5}));
}

TEST(GroupCheck, RejectsWrongOffsetsAndMisplacedRepeatedOrUnknownItems) {
  EXPECT_FALSE(grouping_passes({0, 1, 3, 5, 7}, {0, 4, 6, 1, 3, 2, 5, 7}));
  EXPECT_FALSE(grouping_passes({0, 1, 3, 5, 8}, {0, 4, 1, 6, 3, 2, 5, 7}));
  EXPECT_FALSE(grouping_passes({0, 1, 3, 5, 8}, {0, 4, 6, 1, 3, 2, 5, 5}));
  EXPECT_FALSE(grouping_passes({0, 1, 3, 5, 8}, {0, 4, 6, 1, 3, 2, 5, 8}));
}

/// Cluster 0 cancels to 0 from a magnitude of 2000, cluster 1 is tiny, and cluster 2 is empty.
bool float_totals_pass(std::vector<std::uint32_t> counts, std::vector<double> sums) {
  const std::vector<std::int32_t> ids{0, 1, 0};
  const std::vector<float> values{1000, 0x1p-100F, -1000};
  const ClusterSum::Params params{{.n = 3, .k = 3}, ClusterSum::Type::f32};
  std::vector<std::uint32_t> right_counts(3);
  std::vector<double> right_sums(3);
  const ClusterSum::Io<Host> want{ids, {}, values, right_counts, {}, right_sums};
  reference::cluster_sum(want, params);
  Checker checker;
  reference::check_cluster_sum({ids, {}, values, counts, {}, sums},
                               reference::expect_cluster_sum(want, params), checker);
  return checker.passed();
}

TEST(SumCheck, ScalesItsToleranceWithEachClustersOwnMagnitude) {
  EXPECT_TRUE(float_totals_pass({2, 1, 0}, {0.019, 0x1p-100, 0}));
  EXPECT_FALSE(float_totals_pass({2, 1, 0}, {0.021, 0x1p-100, 0}));
  EXPECT_FALSE(float_totals_pass({2, 1, 0}, {0, 0, 0}));
  EXPECT_FALSE(float_totals_pass({2, 1, 0}, {0, 0x1p-100, 1e-300}));
}

TEST(SumCheck, RejectsAWrongCountAndANan) {
  EXPECT_FALSE(float_totals_pass({2, 1, 1}, {0, 0x1p-100, 0}));
  EXPECT_FALSE(
      float_totals_pass({2, 1, 0}, {std::numeric_limits<double>::quiet_NaN(), 0x1p-100, 0}));
}

TEST(SumCheck, RejectsAnIntegerSumThatIsOffByOne) {
  std::vector<std::uint32_t> counts{1};
  std::vector<std::int64_t> sums{(std::int64_t{1} << 60) + 1};
  Checker checker;
  reference::check_cluster_sum({{}, {}, {}, counts, sums, {}}, {counts, {sums[0] - 1}, {}},
                               checker);
  EXPECT_FALSE(checker.passed());
}

}  // namespace
}  // namespace warpgauge
