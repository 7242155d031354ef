// Finding the condition behind a failure that comes and goes.

#include "trial/controls.hpp"

#include <map>

#include <gtest/gtest.h>

#include "warpgauge/bench/random.hpp"

namespace warpgauge::bench {
namespace {

constexpr int searches = 200;

/// How often each cause is named for a case that fails at these rates.
std::map<Cause, int> causes_named(double with_overlap, double without_overlap) {
  Dice dice(1);
  const Outcome wrong{Verdict::wrong, "y is wrong", Cause::wrong_value};
  const RunCase run = [&](const Job& /*job*/, const Case& chosen) {
    return dice.chance(chosen.overlaps_calls ? with_overlap : without_overlap) ? wrong : Outcome{};
  };
  const CaseResult failing{{"mine"}, {.id = {"mine", "flaky", "pinned-pipelined"}}, wrong};
  std::map<Cause, int> counts;
  for (int search = 0; search < searches; ++search) ++counts[find_condition(run, failing)];
  return counts;
}

TEST(Controls, ARaceIsSeldomPutDownToConcurrentCalls) {
  for (const double rate : {0.02, 0.05, 0.1, 0.2, 0.4, 0.8}) {
    EXPECT_LE(causes_named(rate, rate)[Cause::concurrent_calls], searches / 50) << rate;
  }
}

TEST(Controls, CallsThatOnlySometimesCollideAreNamed) {
  for (const double rate : {0.125, 0.5, 1.0}) {
    EXPECT_GE(causes_named(rate, 0)[Cause::concurrent_calls], searches - 2) << rate;
  }
}

}  // namespace
}  // namespace warpgauge::bench
