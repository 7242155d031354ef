#include <set>

#include <gtest/gtest.h>

#include "cluster_sum/bin_layout.cuh"

namespace warpgauge::cluster_sum {
namespace {

TEST(BinLayout, AWarpFlushesEverySlotOfItsBinsWithNoBankConflict) {
  for (int replica_bits = 0; replica_bits <= 8; ++replica_bits) {
    const BinLayout layout{.bins = 64, .replica_bits = replica_bits};
    std::set<int> slots;
    for (int turn = 0; turn < layout.replicas(); ++turn) {
      std::set<int> banks;
      for (int bin = 32; bin < 64; ++bin) {
        const int slot = layout.slot_in_turn(bin, turn);
        ASSERT_EQ(slot >> replica_bits, bin);
        slots.insert(slot);
        banks.insert(slot % 32);
      }
      EXPECT_EQ(banks.size(), 32) << layout.replicas() << " replicas";
    }
    EXPECT_EQ(slots.size(), 32 * layout.replicas());
  }
}

}  // namespace
}  // namespace warpgauge::cluster_sum
