// Schedulers, pipes, limits and second runs: nothing is lost, and no kernel gets the blame.

#include "cli/program.hpp"

namespace warpgauge::test {
namespace {

/// In these scripts, `stalled COMMAND` starts a command and returns once its variant has stalled.
/// The file `stall` then holds the worker's process id, and removing it lets the variant go on.
class Everyday : public Program {
 protected:
  std::string script(int status, const std::string& text) const {
    const std::string stalled = R"(stalled() {
      : >stall; STALL_FILE=stall "$@" &
      for _ in $(seq 600); do [ -s stall ] && break; sleep 0.05; done
    }; )";
    return exits(status, "true; " + stalled + text);
  }

  const std::string stalling_run = "test_program run negate --variant stalls";
};

TEST_F(Everyday, ASignalToTheWorkerIsNoCrash) {
  for (const std::string command : {"run", "verify"}) {
    EXPECT_THAT(script(143, "stalled test_program " + command +
                                " negate --variant stalls; kill $(cat stall); wait $!"),
                Not(HasSubstr("crashed")));
  }
  script(143, "stalled " + stalling_run + "; kill -KILL $(cat stall); kill $!; wait $!");
  exits(0, stalling_run + " --resume");
  EXPECT_EQ(results().rows.size(), 1U);
}

TEST_F(Everyday, TimeSpentSuspendedIsNoTimeOut) {
  script(0, "stalled " + stalling_run + " --timeout 4; both=\"$! $(cat stall)\"; " +
                "kill -STOP $both; sleep 5; rm stall; kill -CONT $both; wait $!");
}

TEST_F(Everyday, ASecondRunInTheSameFolderIsRefused) {
  EXPECT_THAT(script(0, "stalled " + stalling_run +
                            "; test_program run negate --variant right; rm stall; wait $!"),
              HasSubstr("another run is writing in results"));
  EXPECT_EQ(results().rows.at(0).id.variant, "stalls");
}

TEST_F(Everyday, AReaderThatLeavesEarlyCostsNoFile) {
  const auto into_closed_pipe = [&](const std::string& command) {
    exits(0, "set -o pipefail; (sleep 0.2; test_program " + command + " 2>&1) | true");
  };
  into_closed_pipe("run negate --variant right");
  EXPECT_FALSE(results().partial);
  EXPECT_THAT(file("results/report.html"), HasSubstr("negate"));
  into_closed_pipe("verify negate --variant right --junit junit.xml");
  EXPECT_THAT(file("junit.xml"), HasSubstr("negate"));
  into_closed_pipe("compare results results --path cpu --markdown comment.md");
  EXPECT_FALSE(file("comment.md").empty());
}

TEST_F(Everyday, ThousandsSeparatorsGetANote) {
  EXPECT_THAT(exits(0, "warpgauge run ring --path cpu --param n=16,777,216 --benchmark_list_tests"),
              HasSubstr("is read as 3 values. For one number, write 16777216."));
}

TEST_F(Everyday, AnInputFileIsReadOnce) {
  folder.write("in.txt", "7");
  for (const std::string command : {"run", "verify", "compute --output out.csv"}) {
    exits(0, "rm -f in.txt.reads; test_program " + command +
                 " from-file --variant rewrites --input in.txt");
    EXPECT_EQ(file("in.txt.reads"), "read\n") << command;
  }
}

TEST_F(Everyday, AllRowsComeFromTheSameContents) {
  folder.write("in.txt", "7");
  exits(
      0,
      "REWRITE=in.txt test_program run from-file --variant rewrites --input in.txt --param x=1,2");
  EXPECT_EQ(results().rows.size(), 1U);
  EXPECT_THAT(results().skipped.at(0).reason, HasSubstr("in.txt has changed"));
}

TEST_F(Everyday, UnderAnyLimitOnAddressSpaceItRunsOrSaysWhatItNeeded) {
  const std::string run = "; OMP_NUM_THREADS=2 warpgauge run ring --path cpu --param n=2^22";
  for (const int mebibytes : {48, 56, 64, 80, 96, 128, 192, 256}) {
    const Ran ran = shell("ulimit -v " + std::to_string(mebibytes << 10) + run);
    if (ran.status == 0 || ran.status == 127) continue;  // With 127, the loader gave up first.
    EXPECT_EQ(ran.status, 3) << ran.text;
    EXPECT_THAT(ran.text, HasSubstr("`ulimit -v` allows"));
  }
  EXPECT_THAT(exits(3, "ulimit -v 200000" + run + ",2^26"), HasSubstr("of host memory, and"));
  exits(0, "ulimit -v 600000" + run);
}

}  // namespace
}  // namespace warpgauge::test
