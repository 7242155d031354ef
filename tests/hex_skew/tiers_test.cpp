#include "hex_skew/tiers.hpp"

#include <numeric>
#include <vector>

#include <gmock/gmock.h>

#include "warpgauge/bench/random.hpp"
#include "warpgauge/core/problems/hex_skew.hpp"

namespace warpgauge {
namespace {

using testing::Each;
using testing::ElementsAre;

std::vector<int> heights_of(const hex_skew::Tiers& tiers) {
  std::vector<int> heights(tiers.count());
  int layer = 0;
  for (int tier = 0; tier < tiers.count(); ++tier) {
    EXPECT_EQ(tiers[tier].first, layer);
    heights[tier] = tiers[tier].count;
    layer += heights[tier];
  }
  return heights;
}

TEST(HexSkewTiers, HoldEveryLayerOnceAndNoneIsEmptyOrTooTall) {
  Dice dice(3);
  const auto up_to = [&](int bits) {
    return 1 + static_cast<int>(dice.below(1 << dice.below(bits + 1)));
  };
  for (int trial = 0; trial < 5000; ++trial) {
    const int layers = up_to(12) - 1;
    const int tallest = up_to(10);
    const auto heights = heights_of({layers, tallest, up_to(20), up_to(11)});
    ASSERT_EQ(std::reduce(heights.begin(), heights.end()), layers) << trial;
    ASSERT_THAT(heights, Each(testing::AllOf(testing::Ge(1), testing::Le(tallest)))) << trial;
  }
}

TEST(HexSkewTiers, GetShorterAtTheEndUnlessAllStartAtOnce) {
  EXPECT_THAT(heights_of({75, 16, 100, 300}), ElementsAre(3, 16, 16, 16, 12, 8, 4));
  EXPECT_THAT(heights_of({29, 16, 100, 300}), ElementsAre(9, 10, 10));
}

TEST(HexSkewTiers, CountTheLayersOfTheTallestGrid) {
  constexpr int layers = HexSkew::most_cells / 33;
  const hex_skew::Tiers tiers(layers, 48, 1, 528);
  EXPECT_EQ(tiers[tiers.count() - 1].first, layers - 1);
  EXPECT_EQ(tiers[0].first, 0);
}

}  // namespace
}  // namespace warpgauge
