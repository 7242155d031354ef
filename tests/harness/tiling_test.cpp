#include "workload/tiling.hpp"

#include <gtest/gtest.h>

#include "warpgauge/bench/catalogue.hpp"
#include "workload/workload_job.hpp"

namespace warpgauge::bench {
namespace {

bool can_be_tiled(const std::string& name, const std::string& params) {
  Registry registry;
  add_builtins(registry);
  const WorkloadEntry& workload = registry.workload(name);
  const auto tile = tile_of(workload, *workload.make(parse_param_texts(params), {}));
  if (!tile) return false;
  EXPECT_EQ(tile->items % 2, 1);
  return repeats_answer(workload, *tile, first_inputs(*tile, 1).views);
}

TEST(Tiling, IndependentItemsRepeat) {
  EXPECT_TRUE(can_be_tiled("overlap", "n=2^29"));
  EXPECT_TRUE(can_be_tiled("overlap-polygon", "n=2^29"));
  EXPECT_TRUE(can_be_tiled("hex-skew", "n=2^29 layout=corners"));
}

TEST(Tiling, ItemsThatDependOnOthersOrOnTheirPositionDoNot) {
  EXPECT_FALSE(can_be_tiled("ring", "n=2^29"));
  EXPECT_FALSE(can_be_tiled("compact", "n=2^29"));
  EXPECT_FALSE(can_be_tiled("cluster-sum", "n=2^29"));
  EXPECT_FALSE(can_be_tiled("hex-skew", "n=2^29 layout=cells"));
}

}  // namespace
}  // namespace warpgauge::bench
