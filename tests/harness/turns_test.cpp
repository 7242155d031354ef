// Sampling in turns and warming up, on a clock that only the samples advance.

#include "trial/turns.hpp"

#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "gpu/batch.hpp"
#include "gpu/warm_up.hpp"
#include "trial/sampling.hpp"
#include "warpgauge/bench/random.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::bench {
namespace {

/// A machine that slows down by 20% over a fifth of a second, with noise and rare long delays.
class DriftingMachine {
 public:
  std::vector<std::vector<double>> race(const std::vector<double>& true_seconds,
                                        SamplingLimits limits) {
    std::vector<std::vector<double>> samples(true_seconds.size());
    const auto take = [&](std::size_t index, std::int64_t count, bool /*checked*/) {
      for (std::int64_t i = 0; i < count; ++i) {
        const double outlier = dice_.chance(0.02) ? 5 : 1;
        const double noise = dice_.between(0.998, 1.002);
        now_ += samples[index].emplace_back(true_seconds[index] * (1 + now_) * noise * outlier);
      }
      return std::vector(samples[index].end() - count, samples[index].end());
    };
    sample_in_turns(true_seconds.size(), take, limits, [this] { return now_; });
    return samples;
  }

 private:
  Dice dice_{7};
  double now_ = 0;
};

TEST(SamplingInTurns, DriftHitsEqualRivalsAlike) {
  const SamplingLimits limits{.fixed_samples = 200};
  const auto together = DriftingMachine().race({5e-4, 5e-4}, limits);
  EXPECT_NEAR(core::median(together[1]) / core::median(together[0]), 1, 0.005);

  DriftingMachine one_after_the_other;
  const double first = core::median(one_after_the_other.race({5e-4}, limits)[0]);
  EXPECT_GT(core::median(one_after_the_other.race({5e-4}, limits)[0]) / first, 1.08);
}

TEST(SamplingInTurns, ThreePercentShowsThroughDriftAndOutliers) {
  const auto samples = DriftingMachine().race({5e-4, 5.15e-4, 5e-4}, {.cap_seconds = 0.1});
  // The gate compares the samples of one turn with each other, so that the drift cancels.
  const auto paired_ratio = [&](std::size_t index) {
    std::vector<double> ratios(std::min(samples[index].size(), samples[0].size()));
    for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] = samples[index][i] / samples[0][i];
    return core::median(ratios);
  };
  EXPECT_NEAR(paired_ratio(1), 1.03, 0.007);
  EXPECT_NEAR(paired_ratio(2), 1, 0.007);
}

TEST(SamplingInTurns, ASteadyCaseGoesOnBesideANoisyOneUpToItsCap) {
  std::vector<std::int64_t> taken(2);
  double now = 0;
  const auto take = [&](std::size_t index, std::int64_t count, bool /*checked*/) {
    std::vector<double> seconds(count);
    for (double& each : seconds) {
      ++taken[index];
      each = index == 0 ? 1e-3 : 1e-3 * static_cast<double>(1 + taken[index] % 7);
      now += each;
    }
    return seconds;
  };
  const auto stopped_by =
      sample_in_turns(2, take, {.cap_seconds = 9, .cap_samples = 50}, [&] { return now; });
  EXPECT_THAT(stopped_by, testing::ElementsAre("precision", "sample-cap"));
  EXPECT_THAT(taken, testing::ElementsAre(50, 50));
}

TEST(SamplingInTurns, ChecksAFewSamplesAtPlacesThatVaryAndTheLast) {
  std::set<std::int64_t> places;
  for (int run = 0; run < 20; ++run) {
    std::int64_t taken = 0;
    std::vector<std::int64_t> checked_at;
    const auto take = [&](std::size_t /*index*/, std::int64_t count, bool checked) {
      if (checked) checked_at.push_back(taken);
      taken += count;
      return std::vector(count, 1e-6);
    };
    sample_in_turns(1, take, {.fixed_samples = 300},
                    [&] { return 1e-6 * static_cast<double>(taken); });
    EXPECT_EQ(taken, 300);
    ASSERT_EQ(checked_at.size(), 4);
    EXPECT_EQ(checked_at.back(), 299);
    places.insert(checked_at.begin(), checked_at.end());
  }
  EXPECT_GT(places.size(), 12);
}

/// When the warm-up ends, with a sample every half millisecond.
double warm_up_seconds(const std::function<double(double)>& hertz_at) {
  std::vector<ClockReading> readings;
  while (!is_warm(readings, 2e9)) {
    const double now = 5e-4 * static_cast<double>(readings.size() + 1);
    readings.push_back({now, hertz_at(now)});
  }
  return readings.back().elapsed_seconds;
}

TEST(WarmUp, LastsUntilTheClockIsSteady) {
  EXPECT_LT(warm_up_seconds([](double) { return 2e9; }), 0.004);
  const auto climbs_in_steps = [](double now) {
    return std::min(2e9, 4e8 * (1 + std::floor(now / 0.02)));
  };
  EXPECT_NEAR(warm_up_seconds(climbs_in_steps), 0.083, 0.002);
  EXPECT_NEAR(warm_up_seconds([](double) { return 1.4e9; }), 0.05, 0.002);  // a locked clock
  EXPECT_NEAR(warm_up_seconds([](double now) { return 1.5e9 + 2e8 * std::sin(3000 * now); }), 0.5,
              0.002);
}

TEST(Batches, AreLongEnoughToHideTheEventsAndShortEnoughToQueue) {
  const auto calls_for = [](Launch launch, double seconds) {
    return calls_to_time(launch, seconds, {});
  };
  EXPECT_EQ(calls_for(Launch::graph, 100e-6), 20);
  EXPECT_EQ(calls_for(Launch::graph, 0), most_calls(Launch::graph));
  EXPECT_EQ(calls_for(Launch::stream, 2e-6), most_calls(Launch::stream));
  EXPECT_EQ(calls_for(Launch::stream, 1), 2);
  const HostCost slow_host{.seconds = 1e-3};
  EXPECT_EQ(calls_to_time(Launch::stream, 2e-6, slow_host), 5);
  EXPECT_EQ(calls_to_time(Launch::graph, 2e-6, slow_host), 20);
}

TEST(Batches, GiveWayOnlyIfNobodyAskedForThemAndTheyMayBeToBlame) {
  const auto next = [](Launch launch, Launch at_best, const Outcome& outcome) {
    const auto plainer =
        with_plainer_launch({.id = {}, .launch = launch, .at_best = at_best}, outcome);
    return plainer ? std::optional(plainer->at_best) : std::nullopt;
  };
  using enum Launch;
  const Outcome in_replay{Verdict::wrong, "", Cause::wrong_in_graph};
  EXPECT_EQ(next(automatic, graph, in_replay), stream);
  EXPECT_EQ(next(automatic, stream, in_replay), std::nullopt);
  EXPECT_EQ(next(graph, graph, in_replay), std::nullopt);
  EXPECT_EQ(next(automatic, graph, {Verdict::wrong, "", Cause::wrong_value}), std::nullopt);
  EXPECT_EQ(next(automatic, graph, {Verdict::out_of_memory}), single);
  EXPECT_EQ(next(automatic, graph, {Verdict::unsupported, "", Cause::later_call}), single);
  EXPECT_EQ(next(automatic, graph, {Verdict::unsupported}), std::nullopt);
  EXPECT_EQ(next(automatic, single, {Verdict::out_of_memory}), std::nullopt);
}

TEST(Batches, AreNotNeededWhereASingleCallIsAsTrue) {
  EXPECT_FALSE(needs_no_batch(300e-6, {.seconds = 4e-6}));
  EXPECT_TRUE(needs_no_batch(2e-3, {.seconds = 4e-6}));
  EXPECT_FALSE(needs_no_batch(2e-3, {.seconds = 1.5e-3}));  // Hundreds of launches have gaps.
  EXPECT_TRUE(needs_no_batch(2e-3, {.seconds = 2e-3, .waits = true}));
  EXPECT_TRUE(needs_no_batch(0.1, {.seconds = 0.05}));
}

TEST(Batches, AreNotTakenWhereTheCacheGivesMoreThanTheEventsCost) {
  EXPECT_TRUE((CacheEffect{.cold = 17e-6, .primed = 9e-6, .in_batch = 7e-6}.flatters_batch()));
  EXPECT_FALSE(
      (CacheEffect{.cold = 4.5e-6, .primed = 3.6e-6, .in_batch = 1.5e-6}.flatters_batch()));
  EXPECT_FALSE((CacheEffect{.cold = 80e-6, .primed = 65e-6, .in_batch = 40e-6}.flatters_batch()));
}

}  // namespace
}  // namespace warpgauge::bench
