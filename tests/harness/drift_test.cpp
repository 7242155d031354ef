// What the harness does about a host and a link whose speeds change.

#include <chrono>
#include <thread>

#include <gmock/gmock.h>

#include "gpu/link_meter.hpp"
#include "problem/case_failure.hpp"
#include "trial/idle_watch.hpp"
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

TEST(WorkLeftRunning, IsJudgedAgainstColdCachesWhereTheHostHandlesTheData) {
  for (const char* name : {"pageable", "pageable-pipelined", "pinned-pipelined"}) {
    EXPECT_TRUE(fills_host_caches(core::path_named(name))) << name;
  }
  for (const char* name : {"device", "pinned", "mapped"}) {
    EXPECT_FALSE(fills_host_caches(core::path_named(name))) << name;
  }
}

void judge(const Sample& every_call, double idle_drain_seconds) {
  IdleWatch().check(idle_drain_seconds, [&] { return every_call; }, "its stream");
}

TEST(WorkLeftRunning, ASlowHostIsNotBlamedOnTheVariantButWorkLeftRunningIs) {
  EXPECT_NO_THROW(judge({.seconds = 0.038, .drain_seconds = 31.2e-6}, 20e-6));
  EXPECT_THROW(judge({.seconds = 0.038, .drain_seconds = 400e-6}, 20e-6), WrongResult);
  EXPECT_NO_THROW(judge({.seconds = 100e-6, .drain_seconds = 31e-6}, 20e-6));
  EXPECT_THROW(judge({.seconds = 100e-6, .drain_seconds = 400e-6}, 20e-6), WrongResult);
  EXPECT_THROW(judge({.seconds = 100e-6, .drain_seconds = 31e-6}, 2e-6), WrongResult);
}

TEST(WorkLeftRunning, AHostThatIsSlowAfterALongCallIsNotBlamedOnTheVariant) {
  EXPECT_NO_THROW(judge({.seconds = 0.053, .drain_seconds = 34e-6}, 2e-6));
  EXPECT_NO_THROW(judge({.seconds = 0.033, .drain_seconds = 30e-6}, 2e-6));
  EXPECT_THROW(judge({.seconds = 0.038, .drain_seconds = 400e-6}, 2e-6), WrongResult);
}

}  // namespace
}  // namespace warpgauge::bench
