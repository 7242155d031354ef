// The options that bring in NVIDIA's tools, several GPUs or real faults.

#include "cli/program.hpp"

namespace warpgauge::test {
namespace {

using Tools = Program;

TEST_F(Tools, EachSaysThatItNeedsAGpu) {
  const std::string hidden = "CUDA_VISIBLE_DEVICES= warpgauge ";
  EXPECT_THAT(exits(3, hidden + "verify ring --sanitize"), HasSubstr("--sanitize needs a GPU"));
  EXPECT_THAT(exits(3, hidden + "run ring --counters"), HasSubstr("--counters needs a GPU"));
  EXPECT_THAT(exits(3, hidden + "run ring --device all"), HasSubstr("--device needs a GPU"));
  EXPECT_THAT(exits(2, hidden + "verify ring --device all"), HasSubstr("is for `run`"));
  EXPECT_THAT(exits(2, hidden + "pitfalls illegal-address"), HasSubstr("only with --faults"));
}

TEST_F(Tools, ADriverThatIsTooOldIsAnErrorAndNoReasonToRunOnTheCpu) {
  const std::string old =
      "ln -sf $1/libold_driver.so libcuda.so.1; LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH ";
  EXPECT_THAT(exits(3, old + "warpgauge run ring"), HasSubstr("driver supports CUDA 11.4"));
  exits(0, old + "warpgauge run ring --path cpu --param n=10");
}

TEST_F(Tools, ACompressedReportIsFoundAndAMissingDramMetricIsADash) {
  folder.write("ncu", R"(#!/bin/sh
if [ "$1" = --import ]; then
  [ "${2##*.}" = ncu-repz ] || exit 1
  echo '"ID","Kernel Name","dram__bytes.sum.per_second","gpu__time_duration.sum"'
  echo '"0","mine","n/a","2,500"'
  exit
fi
while [ "$1" != --export ]; do shift; done
touch "$2.ncu-repz"
)");
  folder.write("results/ring.tuned.device.ncu-rep", "from an older release");
  const std::string text = exits(0,
                                 "touch -d yesterday results/*; chmod +x ncu; "
                                 "PATH=$PWD:$PATH warpgauge profile ring --tool ncu");
  EXPECT_THAT(text, testing::ContainsRegex("2.50 us +- "));
  EXPECT_THAT(text, HasSubstr("Wrote results/ring.tuned.device.ncu-repz"));
}

TEST_F(Tools, TheirSettingsInTheShellDoNotSwitchTimingOff) {
  const std::string run = "=1 test_program run negate --variant right --benchmark_min_time=5x";
  exits(0,
        "NV_SANITIZER_LOCAL_CONNECTION_OVERRIDE=uds "
        "NV_COMPUTE_PROFILER_DISABLE_STOCK_FILE_DEPLOYMENT" +
            run);
  EXPECT_EQ(results().rows.at(0).samples_seconds.size(), 5U);
  exits(0, "NV_NSIGHT_INJECTION_PORT_BASE" + run);
  EXPECT_THAT(results().rows.at(0).flags, testing::ElementsAre("profiled"));
}

class ToolsOnGpu : public Program {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }
};

TEST_F(ToolsOnGpu, SanitizePassesARightVariantAndCatchesAStrayRead) {
  const Ran right = shell("test_program verify spin --variant plain --sanitize --junit j.xml");
  if (machine_refused(right)) GTEST_SKIP() << right.text;
  EXPECT_EQ(right.status, 0) << right.text;
  for (const char* tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
    EXPECT_THAT(file("j.xml"), HasSubstr(std::string("sanitizer:") + tool));
  }
  exits(0, "test_program verify spin --variant reads-past-the-end --path device");
  EXPECT_THAT(
      exits(1, "test_program verify spin --variant reads-past-the-end --sanitizer memcheck"),
      HasSubstr("memcheck: Invalid __global__ read"));
}

TEST_F(ToolsOnGpu, ASanitizerThatCannotStartIsTheMachinesFault) {
  for (const std::string ending : {"exit 255", "exec \"$@\""}) {
    folder.write("compute-sanitizer", R"(#!/bin/sh
echo '========= Error: Failed to initialize WDDM debugger interface.' >"${2#--log-file=}"
while [ "${1#--}" != "$1" ]; do shift; done
)" + ending);
    EXPECT_THAT(
        exits(3, "chmod +x compute-sanitizer; PATH=$PWD:$PATH warpgauge verify ring --sanitize"),
        HasSubstr("cannot work on this machine: Error: Failed to initialize WDDM"));
  }
}

TEST_F(ToolsOnGpu, CountersJoinTheDeviceRowsOnly) {
  const Ran ran = shell("warpgauge run ring --variant tuned --path device,mapped --counters");
  if (machine_refused(ran)) GTEST_SKIP() << ran.text;
  ASSERT_EQ(ran.status, 0) << ran.text;
  const core::Results run = results();
  ASSERT_EQ(run.rows.at(0).counters.size(), 1U);
  EXPECT_GT(run.rows[0].counters[0].registers, 0);
  EXPECT_GT(run.rows[0].counters[0].seconds, 0);
  EXPECT_TRUE(run.rows.at(1).counters.empty());
}

TEST_F(ToolsOnGpu, DeviceAllRunsEachCaseOnce) {
  exits(0, "warpgauge run ring --variant tuned --path device --param n=10,20,30 --device all");
  const core::Results run = results();
  EXPECT_EQ(run.rows.size(), 3U);
  for (const core::Row& row : run.rows) {
    EXPECT_EQ(run.machines.at(row.machine).device, row.machine);
  }
}

TEST_F(ToolsOnGpu, ARealFaultIsCaughtAndTheGalleryGoesOn) {
  EXPECT_THAT(exits(0, "warpgauge pitfalls --faults illegal-address ragged-tail"),
              testing::AllOf(HasSubstr("illegal memory access"), HasSubstr("Caught 2 of 2")));
}

}  // namespace
}  // namespace warpgauge::test
