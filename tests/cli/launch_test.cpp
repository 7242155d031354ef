// Batches of calls, variants in turns, and two programs in turns.

#include <cuda_runtime_api.h>

#include "cli/program.hpp"

namespace warpgauge::test {
namespace {

using testing::Contains;
using Turns = Program;

/// Exit status 1 alone could as well come from a crash.
testing::Matcher<core::Failure> is_wrong_with(const std::string& diagnosis) {
  return testing::AllOf(testing::Field(&core::Failure::status, "wrong"),
                        testing::Field(&core::Failure::message, HasSubstr(diagnosis)));
}

TEST_F(Turns, EachRivalKeepsItsOwnVerdict) {
  exits(1,
        "test_program run negate --variant "
        "right,spoils-17,changes-input,overruns,declines,reference");
  const core::Results run = results();
  ASSERT_EQ(run.rows.size(), 2U);
  for (const core::Row& row : run.rows) EXPECT_TRUE(row.reproducible);
  EXPECT_THAT(run.failures, testing::UnorderedElementsAre(is_wrong_with("got 42"),
                                                          is_wrong_with("changed this input"),
                                                          is_wrong_with("written out of bounds")));
  EXPECT_EQ(run.skipped.size(), 1U);
}

TEST_F(Turns, DamageThatARivalFindsIsBlamedOnItsCause) {
  exits(1, "test_program run negate --variant right,overruns-later,reference");
  EXPECT_EQ(results().rows.size(), 2U);
  EXPECT_EQ(results().failures.at(0).id.variant, "overruns-later");
  EXPECT_THAT(results().failures, testing::ElementsAre(is_wrong_with("written out of bounds")));
}

TEST_F(Turns, ProgramsAreComparedByTheirOwnCases) {
  const std::string compare = "warpgauge compare --threshold 1e9 --programs $1/test_program ";
  EXPECT_THAT(
      exits(0, compare + "$1/test_program negate --variant right --path cpu --markdown c.md "
                         "--benchmark_repetitions 2"),
      HasSubstr("negate/right/cpu"));
  EXPECT_FALSE(file("c.md").empty());
  // The second program lacks the first one's own workloads.
  EXPECT_THAT(
      exits(1, compare + "$1/../warpgauge --path cpu --benchmark_filter 'negate/right|ring/ref'"),
      HasSubstr("FAIL: gone\n  negate/right/cpu"));
  EXPECT_THAT(exits(2, compare + "missing"), HasSubstr("missing is not a program"));
  EXPECT_THAT(exits(3, compare + "/bin/true --path cpu"), HasSubstr("/bin/true: "));
}

TEST_F(Turns, ProgramsDoNotPassTheGateForLackOfAGpu) {
  EXPECT_THAT(exits(3,
                    "CUDA_VISIBLE_DEVICES= warpgauge compare --programs $1/test_program "
                    "$1/test_program negate --variant right"),
              HasSubstr("give --path cpu"));
}

TEST_F(Turns, ABatchModeNeedsAGpu) {
  EXPECT_THAT(exits(3, "CUDA_VISIBLE_DEVICES= warpgauge run ring --launch graph"),
              HasSubstr("needs a GPU"));
  EXPECT_THAT(exits(2, "warpgauge run ring --launch graf"), HasSubstr("did you mean 'graph'"));
}

class Batches : public Program, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }
  static std::string launch() { return " --launch " + GetParam(); }
};

TEST_P(Batches, ValidateEveryBuiltInWorkload) {
  exits(0, "warpgauge run --variant tuned --param n=5001 --offset 1 --benchmark_min_time=2x" +
               launch());
  const core::Results run = results();
  EXPECT_GE(run.rows.size(), 7U);
  for (const core::Row& row : run.rows) {
    EXPECT_THAT(row.id.name(), HasSubstr("/launch:" + GetParam()));
    EXPECT_GT(row.calls_per_sample, 1);
    EXPECT_THAT(row.flags, Not(Contains("mostly-events")));
  }
}

TEST_P(Batches, GiveEachColdCallInPlaceItsOwnFreshInput) {
  exits(0, "test_program run add-one --variant strict --param n=100,2^20,2^27" + launch());
  EXPECT_EQ(results().rows.size(), 3U);
}

TEST_P(Batches, SayWhenWarmCallsWorkOnEachOthersOutput) {
  exits(0, "test_program run add-one --variant plain --cache warm" + launch());
  EXPECT_THAT(results().rows.at(0).flags, Contains("in-place-repeated"));
}

INSTANTIATE_TEST_SUITE_P(, Batches, testing::Values("stream", "graph"));

class Launches : public Program {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }
};

TEST_F(Launches, WhatAGraphReplaysIsValidated) {
  for (const std::string cache : {"cold", "warm"}) {
    exits(1, "test_program run add-one --variant wrong-in-a-graph --launch graph --cache " + cache);
    EXPECT_THAT(results().failures, testing::ElementsAre(is_wrong_with("elements are wrong")));
    EXPECT_THAT(results().failures.at(0).reproduce, HasSubstr("--launch=graph"));
  }
}

TEST_F(Launches, AVariantThatCannotBeCapturedIsSkippedAndItsRivalIsNot) {
  exits(0, "test_program run spin --variant waits,plain,joined --launch graph");
  EXPECT_EQ(results().rows.size(), 2U);
  EXPECT_THAT(results().skipped.at(0).reason, HasSubstr("cannot be captured"));
#if CUDART_VERSION >= 13000
  EXPECT_THAT(results().skipped.at(0).reason, HasSubstr("StreamSynchronize"));
#endif
  EXPECT_THAT(exits(0,
                    "warpgauge compare --programs $1/test_program $1/test_program spin "
                    "--variant waits,plain --threshold 1e9"),
              testing::AllOf(HasSubstr("plain    device launch=graph"),
                             HasSubstr("waits    device launch=stream")));
}

TEST_F(Launches, WorkOnTheWrongStreamGetsNoTimeInABatch) {
  for (const std::string launch : {"stream", "graph"}) {
    exits(1, "test_program run spin --variant default-stream --param microseconds=0 --launch " +
                 launch);
    EXPECT_THAT(results().rows, testing::IsEmpty());
    EXPECT_THAT(results().failures, testing::ElementsAre(is_wrong_with("another stream")));
  }
}

TEST_F(Launches, EachVariantTakesTheBestModeUnderOneName) {
  exits(0,
        "test_program run spin --variant plain,waits --path device,pinned --param microseconds=5");
  std::vector<std::string> in_graph;
  for (const core::Row& row : results().rows) {
    if (row.launch == "graph") in_graph.push_back(row.id.variant + " " + row.id.path);
    EXPECT_THAT(row.id.name(), Not(HasSubstr("launch")));
    EXPECT_THAT(row.flags, Not(Contains("mostly-events")));
  }
  EXPECT_EQ(results().rows.size(), 4U);
  EXPECT_THAT(in_graph, testing::ElementsAre("plain device"));
}

TEST_F(Launches, ALongCallAndOneThatLacksMemoryAreSingle) {
  for (const char* arguments : {"spin --variant plain --param microseconds=5000",
                                "ring --variant tuned --param n=4096 --device-memory 4MiB"}) {
    exits(0, std::string("test_program run --path device ") + arguments);
    EXPECT_EQ(results().rows.at(0).launch, "single") << arguments;
  }
}

TEST_F(Launches, AVariantThatIsWrongOnlyInAGraphIsTimedOnAStream) {
  exits(0, "test_program run add-one --variant strict,wrong-in-a-graph --path device");
  const core::Results run = results();
  EXPECT_EQ(run.rows.at(0).launch, "graph");
  EXPECT_EQ(run.rows.at(1).launch, "stream");
  EXPECT_THAT(run.rows.at(1).flags, Contains("wrong-in-graph"));
}

TEST_F(Launches, ThatBlockAreNotTimed) {
  const std::string blocking = "CUDA_LAUNCH_BLOCKING=1 test_program ";
  const std::string cases = " add-one --variant plain --path device --param n=100";
  EXPECT_THAT(exits(3, blocking + "run" + cases), HasSubstr("CUDA_LAUNCH_BLOCKING"));
  exits(0, blocking + "verify --budget 0" + cases);
}

TEST_F(Launches, ASingleCallSaysWhatMisleadsInItsTime) {
  exits(0, "warpgauge run ring --variant tuned --path device --param n=16,2^22 --launch single");
  EXPECT_THAT(results().rows.at(0).flags, Contains("mostly-events"));
  EXPECT_THAT(results().rows.at(1).flags, Contains("writes-in-cache"));
}

}  // namespace
}  // namespace warpgauge::test
