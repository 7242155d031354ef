#include "warpgauge/reports/compare.hpp"

#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/reports/merge.hpp"

namespace warpgauge::reports {
namespace {

using namespace core;

using fixtures::results_of;
using fixtures::row;
using testing::ElementsAre;
using testing::HasSubstr;

/// One row of 100 us that never changes, and another.
Results with(const Row& other) { return results_of({row("cub", "device", 1, 100e-6), other}); }

bool passes(double before, double after, double scatter = 0.004,
            const CompareOptions& options = {}) {
  return compare_results(with(row("thrust", "device", 8, before, scatter)),
                         with(row("thrust", "device", 8, after, scatter)), options)
      .passed;
}

TEST(Compare, TenPercentOfAHundredMicrosecondsFails) {
  EXPECT_FALSE(passes(100e-6, 110e-6));
  EXPECT_FALSE(passes(100e-6, 110e-6, 0.04));
  EXPECT_TRUE(passes(110e-6, 100e-6));
}

TEST(Compare, ASlowDownMustPassTheThresholdAndTheNoise) {
  EXPECT_TRUE(passes(1e-3, 1.04e-3));
  EXPECT_FALSE(passes(1e-3, 1.06e-3));
  EXPECT_FALSE(passes(1e-3, 1.04e-3, 0.004, {.threshold_percent = 2}));
  EXPECT_TRUE(passes(1e-3, 1.1e-3, 0.2));
}

Comparison across_modes(const std::string& then, const std::string& now, double before,
                        double after, const std::string& path = "device") {
  std::array rows{row("thrust", path, 8, before), row("thrust", path, 8, after)};
  rows[0].launch = then;
  rows[1].launch = now;
  return compare_results(with(rows[0]), with(rows[1]), {.paths = {"device", path}});
}

TEST(Compare, SingleCallsAreNotSetAgainstABatch) {
  for (const auto& [then, now] :
       {std::pair("", "graph"), {"single", "stream"}, {"graph", "single"}}) {
    const Comparison found = across_modes(then, now, 3.6e-6, 3.6e-6);
    EXPECT_FALSE(found.passed);
    EXPECT_EQ(found.verdict, "Failed: 1 case timed differently.");
  }
  EXPECT_TRUE(across_modes("", "single", 3.6e-6, 3.6e-6).passed);
}

TEST(Compare, ModesThatAgreeAreComparedWithAWarning) {
  EXPECT_FALSE(across_modes("graph", "stream", 10e-6, 20e-6).passed);
  for (const Comparison& found :
       {across_modes("stream", "graph", 20e-6, 10e-6), across_modes("", "graph", 1e-3, 1e-3)}) {
    EXPECT_TRUE(found.passed);
    EXPECT_THAT(found.warnings, ElementsAre(HasSubstr("then, and graph now")));
  }
}

TEST(Compare, ACaseOnTheEdgeOfTwoModesFailsOnlyIfItIsSlowerStill) {
  const auto against_single = [](double seconds) {
    std::array rows{row("thrust", "device", 8, 10e-6), row("thrust", "device", 8, seconds)};
    rows[0].launch = "graph";
    rows[1].launch = "single";
    rows[1].flags = {"includes-events"};
    return compare_results(with(rows[0]), with(rows[1]), {});
  };
  EXPECT_TRUE(against_single(16e-6).passed);
  EXPECT_EQ(against_single(16e-6).warnings.size(), 1U);
  EXPECT_FALSE(against_single(20e-6).passed);
}

TEST(Compare, AColdCpuRowIsNotSetAgainstAWarmOneOfTheFirstRelease) {
  EXPECT_THAT(render_comparison(across_modes("", "single", 1e-3, 1e-3, "cpu")),
              HasSubstr("timed differently"));
  EXPECT_TRUE(across_modes("single", "single", 1e-3, 1e-3, "cpu").passed);
}

TEST(Compare, ShortRowsMayDriftButNotDouble) {
  EXPECT_TRUE(passes(3.072e-6, 4.096e-6, 0));
  EXPECT_TRUE(passes(30e-6, 35e-6, 0));
  EXPECT_FALSE(passes(4e-6, 8e-6, 0));
}

TEST(Compare, BatchesHaveALowerFloorUnlessTheHostSetsTheirPace) {
  const auto batch_passes = [](double after, const std::vector<std::string>& flags) {
    const auto run = [&](double seconds) {
      Row batch = row("tuned", "device", 8, seconds);
      batch.id.conditions = {{"launch", "graph"}};
      batch.calls_per_sample = 200;
      batch.flags = flags;
      return results_of({batch});
    };
    return compare_results(run(5e-6), run(after), {.threshold_percent = 0}).passed;
  };
  EXPECT_TRUE(passes(5e-6, 5.3e-6));
  EXPECT_FALSE(batch_passes(5.3e-6, {}));
  EXPECT_TRUE(batch_passes(5.04e-6, {}));
  EXPECT_TRUE(batch_passes(5.3e-6, {"host-bound"}));
}

TEST(Compare, ExplainsTheFlagsThatItShows) {
  Row flagged = row("tuned", "device", 8, 1);
  flagged.flags = {"throttled"};
  const Comparison result = compare_results(with(row("tuned", "device", 8, 1)), with(flagged), {});
  EXPECT_THAT(render_comparison(result), HasSubstr("throttled: The GPU's clock"));
  EXPECT_THAT(render_comparison_markdown(result), HasSubstr("throttled: The GPU's clock"));
}

TEST(Compare, EachChangeHasAnInterval) {
  const Comparison result = compare_results(with(row("tuned", "device", 8, 1e-3, 0)),
                                            with(row("tuned", "device", 8, 1.2e-3, 0)), {});
  EXPECT_THAT(render_comparison(result),
              HasSubstr("1.00 ms to 1.20 ms, +20.0% (+19.4% to +20.6%)"));
  EXPECT_THAT(render_comparison_markdown(result),
              testing::StartsWith("**Failed: 1 case slower by more than 5%"));
}

TEST(Compare, OtherPathsGateOnTimeOnlyWhenNamed) {
  const Results before = with(row("tuned", "pinned", 8, 1));
  const Results after = with(row("tuned", "pinned", 8, 2));
  EXPECT_TRUE(compare_results(before, after, {}).passed);
  EXPECT_FALSE(compare_results(before, after, {.paths = {"pinned"}}).passed);
}

TEST(Compare, TheSelectionNarrowsTheGate) {
  EXPECT_TRUE(passes(1, 2, 0, {.variants = {"cub"}}));
  EXPECT_TRUE(passes(1, 2, 0, {.params = {{"n", 1}}}));
  EXPECT_FALSE(passes(1, 2, 0, {.params = {{"n", 1}, {"n", 8.0}, {"keep", 0.5}}}));
  EXPECT_THROW(passes(1, 2, 0, {.variants = {"cub", "thrsut"}}), UsageError);
  EXPECT_THROW(passes(1, 2, 0, {.variants = {"cub"}, .params = {{"n", 8}}}), UsageError);
  EXPECT_THROW(passes(1, 2, 0, {.threshold_percent = -1}), UsageError);
}

TEST(Compare, AMissingCaseFailsAndANewOneDoesNot) {
  const Results both = with(row("tuned", "pinned", 8, 1));
  Results one = both;
  one.skipped = {{one.rows.back().id, "out of memory"}};
  one.rows.pop_back();
  const Comparison gone = compare_results(both, one, {});
  EXPECT_EQ(gone.verdict, "Failed: 1 case gone.");
  EXPECT_THAT(render_comparison(gone), HasSubstr("skipped: out of memory"));
  const Comparison added = compare_results(one, both, {});
  EXPECT_TRUE(added.passed);
  EXPECT_EQ(added.cases.back().outcome, Fate::added);

  Results untimed = both;
  untimed.rows.back().samples_seconds.clear();
  EXPECT_FALSE(compare_results(both, untimed, {}).passed);
}

TEST(Compare, OnlyANewFailureFails) {
  const Results good = with(row("tuned", "pinned", 8, 1));
  Results bad = good;
  bad.failures = {{bad.rows.back().id, "wrong", "x[0]"}};
  bad.rows.pop_back();
  EXPECT_EQ(compare_results(good, bad, {.variants = {"cub"}}).verdict,
            "Failed: 1 case now failing.");
  EXPECT_TRUE(compare_results(bad, bad, {}).passed);
  EXPECT_EQ(compare_results(bad, good, {}).cases.back().outcome, Fate::fixed);
}

TEST(Compare, AGateThatComparedNothingFails) {
  const Results cpu = fixtures::cpu_run();
  EXPECT_FALSE(compare_results({}, {}, {}).passed);
  EXPECT_FALSE(compare_results(cpu, cpu, {}).passed);
  EXPECT_TRUE(compare_results(cpu, cpu, {.paths = {"cpu"}}).passed);
}

TEST(Compare, WarnsOfOtherGpusAndPartialRuns) {
  const Results before = with(row("tuned", "device", 8, 1));
  Results after = results_of(before.rows, fixtures::gpu_machine("Other GPU"));
  after.partial = true;
  EXPECT_THAT(compare_results(before, after, {}).warnings,
              ElementsAre(HasSubstr("The GPUs differ"), "The new run is partial."));
  EXPECT_TRUE(compare_results(before, before, {}).warnings.empty());
}

TEST(Compare, MergedRunsPairByGpu) {
  const MergeInput fast{"a", results_of({row("tuned", "device", 8, 1)})};
  const MergeInput slow{"b",
                        results_of({row("tuned", "device", 8, 2)}, fixtures::gpu_machine("Slow"))};
  EXPECT_TRUE(compare_results(merge_results(std::vector{fast, slow}).results,
                              merge_results(std::vector{slow, fast}).results, {})
                  .passed);
}

TEST(Compare, HostileNamesStayText) {
  const Comparison result = compare_results(fixtures::troubled_run(), fixtures::cpu_run(), {});
  EXPECT_EQ(render_comparison(result).find_first_of("\x1b\xff"), std::string::npos);
  EXPECT_THAT(render_comparison_markdown(result), testing::Not(HasSubstr("<script")));
}

MergeInput shard(int index, int count = 3) {
  Results results = results_of({row("tuned", "device", index, 1)});
  results.machines[0].host = "node" + std::to_string(index);
  results.rows[0].ceilings.h2d = index;
  results.shard = {index, count};
  results.plan = "plan";
  results.command_line = "warpgauge run --shard " + std::to_string(index) + "/3 --preset full";
  return {"file" + std::to_string(index), results};
}

std::string refusal(const std::vector<MergeInput>& inputs) {
  try {
    merge_results(inputs);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Merge, ShardsMakeOneWholeRunAndKeepTheirMachines) {
  std::vector inputs{shard(3), shard(1), shard(2)};
  inputs[0].results.failures = {{row("naive", "device", 3, 0).id, "wrong", ""}};
  const auto [results, warnings] = merge_results(inputs);
  EXPECT_TRUE(warnings.empty());
  EXPECT_FALSE(results.partial || results.shard);
  EXPECT_EQ(results.command_line, "warpgauge run --preset full");
  ASSERT_EQ(results.rows.size(), 3);
  for (const Row& entry : results.rows) {
    EXPECT_EQ(results.machines.at(entry.machine).host, "node" + std::to_string(entry.items));
    EXPECT_EQ(entry.ceilings.h2d, entry.items);
  }
  EXPECT_EQ(results.machines.at(results.failures.at(0).machine).host, "node3");
}

TEST(Merge, MissingOrUnfinishedShardsMakeItPartial) {
  const Merged gaps = merge_results(std::vector{shard(1, 9), shard(3, 9)});
  EXPECT_TRUE(gaps.results.partial);
  EXPECT_THAT(gaps.results.notes, ElementsAre("Shards 2 and 4 to 9 of 9 are missing."));

  std::vector inputs{shard(1, 2), shard(2, 2)};
  inputs[1].results.partial = true;
  EXPECT_TRUE(merge_results(inputs).results.partial);
  EXPECT_THAT(merge_results(inputs).warnings, ElementsAre("file2 is partial."));
}

TEST(Merge, WarnsOfShardsFromDifferentBuilds) {
  std::vector inputs{shard(1, 2), shard(2, 2)};
  inputs[1].results.build = "edited";
  EXPECT_THAT(merge_results(inputs).warnings, ElementsAre(HasSubstr("different builds")));
}

TEST(Merge, RefusesWhatDoesNotBelongTogether) {
  EXPECT_EQ(refusal({shard(1), shard(2), shard(2)}),
            "shard 2 of 3 is repeated: in file2 and in file2");
  EXPECT_THAT(refusal({shard(1), shard(2, 4)}), HasSubstr("split into 3 and the other into 4"));
  MergeInput other = shard(2);
  other.results.seed = 8;
  EXPECT_THAT(refusal({shard(1), other}), HasSubstr("seeds are 7 and 8"));
  other.results.plan = "another";
  EXPECT_THAT(refusal({shard(1), other}), HasSubstr("planned different cases"));
  other.results.shard.reset();
  EXPECT_THAT(refusal({shard(1), other}), HasSubstr("file1 is a shard and file2 is not"));
  EXPECT_THAT(refusal({other, other}), HasSubstr("hold the same run"));
}

}  // namespace
}  // namespace warpgauge::reports
