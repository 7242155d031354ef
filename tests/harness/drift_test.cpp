// What the harness does about a host and a link whose speeds change.

#include <chrono>
#include <thread>

#include <gmock/gmock.h>

#include "cases/sampling.hpp"
#include "gpu/link_meter.hpp"
#include "validation/case_failure.hpp"
#include "validation/checked_calls.hpp"
#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/bench/nearest.hpp"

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
  const auto take = [&](std::size_t /*index*/, std::int64_t count, bool /*is_last*/) {
    turns.push_back(count);
    std::this_thread::sleep_for(count * std::chrono::milliseconds(20));
    return std::vector(count, 0.02);
  };
  sample_in_turns(1, take, {.fixed_samples = 4});
  EXPECT_THAT(turns, testing::ElementsAre(1, 1, 1, 1));
}

/// After each call, the wait for the whole GPU takes a set time.
class SlowToIdle final : public Path {
 public:
  SlowToIdle(const PathSetup& setup, double seconds) : Path(setup), seconds_(seconds) {}
  Sample run(bool /*cold*/, std::optional<unsigned char> /*late_poison*/) override {
    return {.seconds = 0.038, .overhang_seconds = seconds_};
  }

 private:
  double seconds_;
};

TEST(Overhang, IsJudgedAgainstColdCachesWhereTheHostHandlesTheData) {
  for (const char* name : {"pageable", "pageable-pipelined", "pinned-pipelined"}) {
    EXPECT_TRUE(fills_host_caches(core::path_named(name))) << name;
  }
  for (const char* name : {"device", "pinned", "mapped"}) {
    EXPECT_FALSE(fills_host_caches(core::path_named(name))) << name;
  }
}

TEST(Overhang, ASlowHostIsNotBlamedOnTheVariantButWorkLeftRunningIs) {
  Registry registry;
  add_builtins(registry);
  const auto problem = registry.workload("ring").make({{"n", "12"}}, {});
  Settings settings;
  settings.wants_gpu = false;
  Session session(settings);
  BufferSet caller(session.memory(), Memory::pageable, *problem, full_sizes(*problem), 0);
  Inspector inspector(session.memory(), *problem);
  const auto judge = [&](double seconds, double idle_drain_seconds) {
    SlowToIdle path(
        {session, *problem, find_named(path_kinds, "path", "pageable-pipelined"), caller}, seconds);
    CheckedCalls(session, path, inspector).check_overhang(idle_drain_seconds);
  };
  EXPECT_NO_THROW(judge(31.2e-6, 20e-6));
  EXPECT_THROW(judge(400e-6, 20e-6), WrongResult);
  EXPECT_THROW(judge(31.2e-6, 2e-6), WrongResult);
}

}  // namespace
}  // namespace warpgauge::bench
