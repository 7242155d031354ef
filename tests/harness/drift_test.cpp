// What the harness does about a host and a link whose speeds change.

#include <chrono>
#include <thread>

#include <gmock/gmock.h>

#include "gpu/link_meter.hpp"
#include "trial/sampling.hpp"

namespace warpgauge::bench {
namespace {

TEST(LinkReadings, AreSummarisedByTheirMedians) {
  std::vector<core::Ceilings> readings;
  for (const double rate : {7, 1, 6, 2, 5, 3, 4}) {
    readings.push_back({.h2d = rate, .d2h = 10 * rate, .duplex = 100 * rate});
  }
  core::Ceilings ceilings{.copy = 5};
  set_link_medians(ceilings, readings);
  EXPECT_EQ(ceilings.h2d, 4);
  EXPECT_EQ(ceilings.d2h, 40);
  EXPECT_EQ(ceilings.duplex, 400);
  EXPECT_EQ(ceilings.copy, 5);
}

TEST(LinkReadings, CanBeTakenBetweenAnyTwoLongSamples) {
  std::vector<std::int64_t> turns;
  const auto take = [&](std::size_t /*index*/, std::int64_t count, bool /*checked*/) {
    turns.push_back(count);
    std::this_thread::sleep_for(count * std::chrono::milliseconds(20));
    return std::vector(count, 0.02);
  };
  sample_in_turns(1, take, {.fixed_samples = 4});
  EXPECT_THAT(turns, testing::ElementsAre(1, 1, 1, 1));
}

}  // namespace
}  // namespace warpgauge::bench
