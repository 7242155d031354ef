// What a report concludes: who is a rival, who wins, and where the GPU breaks even.

#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "warpgauge/reports/json.hpp"

namespace warpgauge::reports {
namespace {

using namespace core;

using fixtures::markdown;
using fixtures::results_of;
using fixtures::row;
using fixtures::tables;
using testing::HasSubstr;
using testing::Not;

/// The GPU takes these times at n = 10, 20, ..., and the faster CPU row takes 10 s.
Results race(const std::vector<double>& gpu_seconds) {
  Results results = results_of({});
  std::int64_t n = 0;
  for (const double seconds : gpu_seconds) {
    n += 10;
    results.rows.insert(results.rows.begin(),
                        {row("naive", "device", n, 99), row("tuned", "device", n, seconds),
                         row("thrust", "cpu", n, 50), row("reference", "cpu", n, 10)});
  }
  return results;
}

TEST(BreakEven, IsWhereTheGpuStartsToWinForGood) {
  EXPECT_THAT(tables(race({20, 5, 11, 5, 2})), HasSubstr("device from n=40 10 to 50 5.00x"));
  EXPECT_THAT(tables(race({5, 5, 20})), HasSubstr("device never in this range"));
  EXPECT_THAT(tables(race({5, 5})), HasSubstr("device from n=10, the smallest measured"));
}

TEST(BreakEven, OneSizeClaimsNoRange) {
  EXPECT_THAT(tables(race({5})),
              HasSubstr("device at n=10 2.00x\n n=10 is the only size measured."));
  EXPECT_THAT(tables(race({20})), HasSubstr("device not at n=10 "));
}

TEST(BreakEven, NoCallsRepayATripWhereTheCpuAlwaysWins) {
  Results results = race({20});
  results.rows.push_back(row("tuned", "pinned", 10, 40));
  EXPECT_THAT(tables(results), HasSubstr("0.250x never\n"));
}

TEST(Rivals, ShareAMachineAndParameters) {
  Results results = results_of(
      {row("tuned", "device", 8, 1), row("thrust", "device", 8, 7), row("thrust", "cpu", 8, 7)});
  EXPECT_THAT(tables(results), HasSubstr("7.00x"));
  Results apart = results;
  apart.machines.push_back(fixtures::gpu_machine());
  apart.rows[0].machine = 1;
  EXPECT_THAT(tables(apart) + markdown({apart}), Not(HasSubstr("7.00x")));
  results.rows[0].id.params[1].second = 0.99;
  EXPECT_THAT(tables(results) + markdown({results}), Not(HasSubstr("7.00x")));
}

TEST(Rivals, ShardsOfLikeMachinesMakeOneSweep) {
  Results results = race({20, 5});
  results.machines.push_back(fixtures::gpu_machine());
  for (Row& entry : results.rows) entry.machine = entry.items == 20 ? 1 : 0;
  EXPECT_THAT(tables(results), HasSubstr("device from n=20 10 to 20"));
  results.machines[1].gpu = "Other GPU";
  EXPECT_THAT(tables(results), HasSubstr("== Other GPU =="));
  EXPECT_THAT(tables(results), Not(HasSubstr("10 to 20")));
}

TEST(Answers, NameTheWinnerItsLeadsAndTheCostOfHostPointers) {
  Row host = row("tuned", "pageable", 1000000, 1.2e-3);
  host.phases = {8e-4, 12e-6, 3.76e-4, 12e-6};
  const std::string text = markdown({results_of(
      {row("tuned", "device", 1000000, 12e-6), row("thrust", "device", 1000000, 30e-6),
       row("cub", "device", 1000000, 18e-6), row("thrust", "cpu", 1000000, 5e-4), host})});
  EXPECT_THAT(text,
              HasSubstr("**compact**: On device, tuned is 1.50x as fast as cub (1.49 to 1.51), "
                        "reaching 50% of the limit.\n\n![Variants on device"));
  EXPECT_THAT(text, HasSubstr("(1.50 TB/s, 50% of the limit)"));
  EXPECT_THAT(text, HasSubstr("2.50x as fast as thrust (2.49 to 2.51)"));
  EXPECT_THAT(text, HasSubstr("1.20 ms on pageable (100x the time on device, 98% of it transfer)"));
  EXPECT_THAT(text, HasSubstr("beats the CPU at n=1000000 on device, but not on pageable."));
  EXPECT_THAT(text, HasSubstr("3 calls on resident data repay one round trip on pageable"));
}

TEST(Answers, ThePublishedRunNamesTheNearestRivalAndOnlyWhatVaries) {
  const std::string text = markdown({read_results(PUBLISHED_RESULTS)});
  const std::size_t start = text.find("**compact**: ");
  const std::string sentence = text.substr(start, text.find('\n', start) - start);
  EXPECT_THAT(sentence, HasSubstr("as fast as cub ("));
  EXPECT_THAT(sentence, HasSubstr(" at n="));
  EXPECT_THAT(sentence, Not(HasSubstr("threshold")));
}

TEST(Answers, VariantsWithinNoiseTie) {
  const auto with_scatter = [](double scatter) {
    return markdown({results_of(
        {row("tuned", "device", 8, 1, scatter), row("cub", "device", 8, 1.03, scatter)})});
  };
  EXPECT_THAT(with_scatter(0.1), HasSubstr("On device, tuned and cub tie at 1.00 s"));
  EXPECT_THAT(with_scatter(0.004), HasSubstr("On device, tuned is 1.03x as fast as cub"));
}

}  // namespace
}  // namespace warpgauge::reports
