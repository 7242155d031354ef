#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/reports/compare.hpp"

namespace warpgauge::reports {
namespace {

using namespace core;

using fixtures::results_of;
using fixtures::row;
using testing::HasSubstr;

/// A made-up card that two programs take turns on.
struct Simulation {
  double seconds = 100e-6;
  double slowdown = 0;
  int repetitions = 1;
  double shift = 0.003;  // the deviation of each program's own offset in each repetition
  double jitter = 0.01;
};

/// The clock wanders by 0.3% a sample and climbs by 10% over a repetition. One sample in twenty
/// takes up to three times as long, and the timer counts in steps of 32 ns.
Comparison simulate(const Simulation& card, std::mt19937_64& random) {
  constexpr int pairs = 30;
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> uniform;
  Results runs[2] = {results_of({}), results_of({})};
  for (int repetition = 0; repetition < card.repetitions; ++repetition) {
    double offsets[2];
    for (const int side : {0, 1}) {
      Row& made = runs[side].rows.emplace_back(row("tuned", "device", 8, 0));
      made.samples_seconds.clear();
      made.repetition = repetition;
      offsets[side] = (1 + card.shift * normal(random)) * (1 + side * card.slowdown);
    }
    double drift = 1 + 0.05 * normal(random);
    for (int turn = 0; turn < 2 * pairs; ++turn) {
      const int side = (turn + turn / 2) % 2;  // old, new, new, old
      drift *= 1 + 0.1 / (2 * pairs) + 0.003 * normal(random);
      double seconds = card.seconds * drift * offsets[side] * (1 + card.jitter * normal(random));
      if (uniform(random) < 0.05) seconds *= 1 + 2 * uniform(random);
      runs[side].rows.back().samples_seconds.push_back(32e-9 * std::round(seconds / 32e-9));
    }
  }
  return compare_paired(runs[0], runs[1], {.threshold_percent = 1});
}

constexpr int tries = 600;

int failed_tries(const Simulation& card) {
  std::mt19937_64 random(card.repetitions);
  int failed = 0;
  for (int i = 0; i < tries; ++i) failed += simulate(card, random).passed ? 0 : 1;
  return failed;
}

class Paired : public testing::TestWithParam<std::tuple<double, int>> {
 protected:
  Simulation card{.seconds = std::get<0>(GetParam()), .repetitions = std::get<1>(GetParam())};
};

TEST_P(Paired, FailsThreePercentNineteenTimesOfTwenty) {
  card.slowdown = 0.03;
  const int failed = failed_tries(card);
  RecordProperty("failed", failed);
  EXPECT_GE(failed, tries * 19 / 20);
}

TEST_P(Paired, PassesAnUnchangedCaseFiftyNineTimesOfSixty) {
  const int failed = failed_tries(card);
  RecordProperty("failed", failed);
  EXPECT_LE(failed, tries / 60);
}

INSTANTIATE_TEST_SUITE_P(Simulated, Paired,
                         testing::Combine(testing::Values(5e-6, 100e-6, 1e-3),
                                          testing::Range(1, 5)));

TEST(PairedInterval, CoversTheTruthWhenRepetitionsDifferWidely) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (const int repetitions : {3, 4, 8}) {
    int covered = 0;
    for (int i = 0; i < tries; ++i) {
      const Simulation card{.slowdown = 0.03, .repetitions = repetitions, .shift = 0.03};
      const Interval interval = simulate(card, random).cases.at(0).interval;
      covered += interval.low <= 0.03 && interval.high >= 0.03 ? 1 : 0;
    }
    EXPECT_GE(covered, tries * 9 / 10) << repetitions;
  }
}

TEST(PairedInterval, ASlowDownThatTheNoiseHidesGetsAWarning) {
  Results before = results_of({row("tuned", "device", 8, 1), row("tuned", "device", 8, 1)});
  const Results after = results_of({row("tuned", "device", 8, 1), row("tuned", "device", 8, 1.2)});
  const Comparison result = compare_paired(before, after, {.threshold_percent = 1});
  EXPECT_TRUE(result.passed);
  EXPECT_THAT(result.warnings, testing::ElementsAre(HasSubstr("1 case slowed by more than 1%")));
}

TEST(PairedInterval, DriftThatBothProgramsShareCancels) {
  const Results before = results_of({row("tuned", "device", 8, 10e-6, 0.5)});
  const Results after = results_of({row("tuned", "device", 8, 10.3e-6, 0.5)});
  const Comparison result = compare_paired(before, after, {.threshold_percent = 1});
  EXPECT_FALSE(result.passed);
  EXPECT_NEAR(result.cases.at(0).change, 0.03, 1e-9);
  EXPECT_TRUE(compare_results(before, after, {.threshold_percent = 1}).passed);
  EXPECT_EQ(compare_paired(after, before, {.threshold_percent = 1}).cases[0].outcome, Fate::faster);
}

TEST(PairedInterval, NeedsAPair) {
  Results before = results_of({row("tuned", "device", 8, 1), row("tuned", "device", 8, 1)});
  before.rows[0].samples_seconds.clear();
  EXPECT_THROW(compare_paired(before, results_of({row("tuned", "device", 8, 1)}), {}), UsageError);
}

}  // namespace
}  // namespace warpgauge::reports
