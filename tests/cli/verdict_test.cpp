// Every defence, and the splitting of every kind of buffer, with no GPU.

#include <algorithm>

#include "cli/program.hpp"

namespace warpgauge::test {
namespace {

using Verdicts = Program;

TEST_F(Verdicts, AWrongVariantGetsNoTimeAndItsNeighboursDo) {
  const std::string text = exits(1, "test_program run negate --variant spoils-17,right");
  EXPECT_THAT(text, HasSubstr("first at [17]: got 42, wanted -1 exactly"));
  const core::Results run = results();
  ASSERT_EQ(run.rows.size(), 1U);
  EXPECT_EQ(run.rows[0].id.variant, "right");
  EXPECT_GE(run.rows[0].checked_runs, 4);
  EXPECT_TRUE(run.rows[0].reproducible);
  ASSERT_EQ(run.failures.size(), 1U);
  EXPECT_EQ(run.failures[0].status, "wrong");
  EXPECT_EQ(run.failures[0].cause, "wrong-value");
  EXPECT_THAT(exits(1, run.failures[0].reproduce), HasSubstr("got 42"));
}

struct Fault {
  std::string variant;
  std::string diagnosis;
  friend void PrintTo(const Fault& fault, std::ostream* stream) { *stream << fault.variant; }
};

class Defences : public Program, public testing::WithParamInterface<Fault> {};

TEST_P(Defences, CatchItInRunAndVerify) {
  for (const std::string command : {"run", "verify"}) {
    exits(1, "test_program " + command + " negate --param n=100 --junit j.xml --variant " +
                 GetParam().variant);
    EXPECT_THAT(file("j.xml"), HasSubstr(GetParam().diagnosis)) << command;
  }
}

INSTANTIATE_TEST_SUITE_P(
    , Defences,
    testing::Values(Fault{"idles", "never written"}, Fault{"skips-17", "[17] was never written"},
                    Fault{"trusts-scratch", "wrong, first at [0]"},
                    Fault{"overruns", "y: written out of bounds, past its end"},
                    Fault{"underruns", "before its start, at elements -1..-1"},
                    Fault{"overruns-scratch", "scratch block 1 (bytes): written out of bounds"},
                    Fault{"changes-input", "x: the variant changed this input, first at [3]"},
                    Fault{"only-once", "never written"}, Fault{"replays", "wrong, first at [0]"},
                    Fault{"grows-scratch", "did not need during warm-up"},
                    Fault{"throws", "it gave up"}));

TEST_F(Verdicts, SayWhichCallWentWrong) {
  EXPECT_THAT(exits(1, "test_program run negate --variant only-once"),
              HasSubstr("right on its first call"));
  EXPECT_THAT(exits(1, "test_program run negate --variant replays"),
              HasSubstr("not on fresh input"));
}

TEST_F(Verdicts, OneBadSampleIsSureToShowIfEverySampleIsChecked) {
  const std::string run = "test_program run negate --benchmark_min_time=30x --variant ";
  exits(1, run + "spoils-tenth-call --check-every-sample");
  exits(0, run + "right --check-every-sample");
  EXPECT_EQ(results().rows.at(0).checked_runs, 32);
}

TEST_F(Verdicts, VerifyFindsTheSmallestFailingSize) {
  EXPECT_THAT(exits(1, "test_program verify negate --variant spoils-past-777"),
              HasSubstr("--param n=777"));
  const std::string text = exits(1, "test_program verify mirror --variant spoils-one");
  EXPECT_THAT(text, HasSubstr("first at (row 5, column 21): got -7"));
  EXPECT_THAT(text, HasSubstr("rows:6/columns:22"));
}

TEST_F(Verdicts, VerifyTriesMisalignedViewsAndItsCommandReproduces) {
  exits(0, "test_program run negate --variant spoils-misaligned");
  const std::string text = exits(1, "test_program verify negate --variant spoils-misaligned");
  const std::size_t at = text.find("Reproduce: ") + 11;
  EXPECT_THAT(exits(1, text.substr(at, text.find('\n', at) - at)), HasSubstr("got 0"));
}

TEST_F(Verdicts, AVariantThatDeclinesIsSkippedAndNeverPassed) {
  exits(0, "test_program run negate --variant declines,right");
  EXPECT_EQ(results().skipped.at(0).reason, "it needs an even day");
  exits(3, "test_program run negate --variant declines");
  exits(3, "test_program compute negate --variant declines --output answer.csv");
}

TEST_F(Verdicts, VerifyFailsAVariantOfWhichItRanNothing) {
  const std::string verify = "test_program verify negate --junit j.xml --variant ";
  for (const std::string variants : {"declines", "right,declines"}) {
    EXPECT_THAT(exits(1, verify + variants), HasSubstr("FAILED (unchecked) negate/declines/cpu"));
    EXPECT_THAT(file("j.xml"), HasSubstr("skipped with: it needs an even day"));
  }
  EXPECT_THAT(exits(1, verify + "takes-no-items"), HasSubstr("nothing was checked"));
  exits(0, verify + "takes-no-items --param n=0");
  EXPECT_THAT(exits(2, "warpgauge verify compact --variant tuned,cub --path cpu"),
              HasSubstr("the variant cub cannot be verified"));
}

TEST_F(Verdicts, ShrinkingKeepsTheBug) {
  for (const std::string variant : {"overruns-or-throws", "overruns-or-spoils"}) {
    const std::string text =
        exits(1, "test_program verify negate --param n=200 --variant " + variant);
    EXPECT_THAT(text.substr(text.find("FAILED")),
                testing::AllOf(HasSubstr("/n:129"), HasSubstr("written out of bounds")));
  }
}

TEST_F(Verdicts, ComputeWritesNoWrongAnswer) {
  folder.write("y.csv", "earlier");
  exits(1, "test_program compute negate --variant spoils-17 --output y.csv");
  EXPECT_EQ(file("y.csv"), "earlier");
}

TEST_F(Verdicts, EveryShapeOfWorkloadPassesWholeAndInChunks) {
  const std::string text =
      exits(0, "test_program verify mixed squares thirds shuffled mirror --variant loop");
  EXPECT_THAT(text, HasSubstr(" 0 failed, 0 skipped"));
}

TEST_F(Verdicts, ChunksReallySplit) {
  exits(0, "test_program run mixed --variant ignores-first");
  exits(1, "test_program run mixed --variant ignores-first --chunk-items 333");
  for (const auto& [items, chunks] : {std::pair{1, 1000}, {333, 4}, {999, 2}, {5000, 1}}) {
    exits(0, "test_program run mixed thirds --variant loop --benchmark_min_time=2x --chunk-items " +
                 std::to_string(items));
    for (const core::Row& row : results().rows) EXPECT_EQ(row.chunks, chunks);
  }
  exits(0, "test_program compute squares --param n=3 --chunk-items 2 --output s.csv");
  EXPECT_EQ(file("s.csv"), "pairs\n0\n0\n1\n1\n2\n4\n");
}

TEST_F(Verdicts, RowsTellOfReproducibilityErrorAndScratch) {
  exits(0, "test_program run shuffled thirds mirror --variant loop --benchmark_min_time=5x");
  const auto rows = results().rows;
  const auto row = [&](const char* workload) {
    return *std::ranges::find(rows, workload,
                              [](const core::Row& each) { return each.id.workload; });
  };
  EXPECT_FALSE(row("shuffled").reproducible);
  EXPECT_TRUE(row("thirds").reproducible);
  EXPECT_EQ(row("thirds").error_share, 0.5);
  EXPECT_EQ(row("mirror").scratch_bytes, 1200);
}

TEST_F(Verdicts, EachTunedSettingIsValidated) {
  exits(1, "test_program run squares --variant loop --tune step=1,2,5,13");
  const core::Results run = results();
  EXPECT_EQ(run.rows.size(), 2U);
  EXPECT_THAT(run.skipped.at(0).id.name(), HasSubstr("step:5"));
  EXPECT_THAT(run.failures.at(0).id.name(), HasSubstr("step:13"));
  exits(0, "test_program run squares --variant loop --tune step");
  EXPECT_EQ(results().rows.size(), 2U);
}

TEST_F(Verdicts, AHostileNameStaysText) {
  exits(1, "test_program run negate --variant right,'=<b>\"|'\\'");
  EXPECT_THAT(file("results/report.html"), Not(HasSubstr("=<b>")));
  EXPECT_THAT(exits(1, results().failures.at(0).reproduce), HasSubstr("got 42"));
}

}  // namespace
}  // namespace warpgauge::test
