#include <chrono>
#include <csignal>
#include <functional>
#include <set>
#include <thread>

#include <sys/wait.h>

#include "cli/program.hpp"

namespace warpgauge::test {
namespace {

bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 3000; ++tries) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

bool is_running(const std::string& pid) {
  const std::string stat = bench::file_text("/proc/" + pid + "/stat");
  return !stat.empty() && stat.find(") Z ") == std::string::npos;
}

std::multiset<std::string> names(const core::Results& run) {
  std::multiset<std::string> all;
  for (const core::Row& row : run.rows) all.insert(row.id.name());
  return all;
}

using Supervision = Program;

TEST_F(Supervision, GoesOnAfterACrashAnExitAndAHang) {
  exits(1,
        "touch stall; STALL_FILE=stall test_program run negate --timeout 2 --variant "
        "crashes,quits,stalls,reference");
  const core::Results run = results();
  ASSERT_EQ(run.failures.size(), 3U);
  EXPECT_EQ(run.failures[0].status, "crashed");
  EXPECT_THAT(run.failures[0].message, HasSubstr("signal 11"));
  EXPECT_THAT(run.failures[1].message, HasSubstr("exited with status 0"));
  EXPECT_EQ(run.failures[2].status, "timeout");
  EXPECT_EQ(run.rows.size(), 1U);
  EXPECT_FALSE(run.partial);
  EXPECT_FALSE(is_running(std::to_string(std::stoi(file("stall")))));
}

TEST_F(Supervision, NoIsolateRunsInTheOneProcess) {
  exits(0, "test_program run negate --variant right --no-isolate");
  exits(128 + SIGSEGV, "ulimit -c 0; exec test_program run negate --variant crashes --no-isolate");
}

class Interruption : public Program, public testing::WithParamInterface<int> {};

TEST_P(Interruption, LeavesPartialResultsAndNoWorkerAndResumeFinishes) {
  const std::string run =
      "test_program run negate --variant right,stalls,reference --param n=50,100 --junit junit.xml "
      "--benchmark_out=new.json";
  exits(0, "warpgauge run ring --path cpu --param n=10 --junit junit.xml");
  folder.write("stall", "");
  bench::Process process(command("echo $$ > parent; STALL_FILE=stall exec " + run),
                         {.output = folder / "log"});
  ASSERT_TRUE(eventually([&] {
    return file("stall").ends_with('\n') && file("junit.xml").find("negate") != std::string::npos &&
           !file("new.json").empty();
  }));
  kill(std::stoi(file("parent")), GetParam());
  const int status = process.wait();
  EXPECT_EQ(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), 128 + GetParam());
  EXPECT_TRUE(eventually([&] { return !is_running(std::to_string(std::stoi(file("stall")))); }));

  const core::Results partial = results();
  EXPECT_TRUE(partial.partial);
  ASSERT_EQ(partial.rows.size(), 3U);
  for (const std::string report : {"report.md", "report.html", "results.csv"}) {
    EXPECT_THAT(file("results/" + report), HasSubstr("negate"));
    EXPECT_THAT(file("results/" + report), Not(HasSubstr("spacing")));  // a parameter of `ring`
  }

  EXPECT_THAT(exits(2, run + " --resume --seed 2"), HasSubstr("of another run"));
  EXPECT_THAT(
      exits(2, "cp $1/test_program . && echo edit >>test_program && ./" + run + " --resume"),
      HasSubstr("from another build"));
  const int cores = partial.machines.at(0).cores;
  exits(0, "OMP_NUM_THREADS=" + std::to_string(cores > 1 ? 1 : 2) + " " + run + " --resume");
  const core::Results finished = results();
  EXPECT_FALSE(finished.partial);
  ASSERT_EQ(finished.rows.size(), 6U);
  EXPECT_EQ(finished.rows[0].samples_seconds, partial.rows[0].samples_seconds);
  EXPECT_EQ(finished.machines.at(finished.rows.front().machine).cores, cores);
  EXPECT_NE(finished.machines.at(finished.rows.back().machine).cores, cores);
}

INSTANTIATE_TEST_SUITE_P(BySignal, Interruption, testing::Values(SIGINT, SIGTERM, SIGKILL));

TEST_F(Supervision, AFullDiskIsAnErrorAndLeavesTheOldFileWhole) {
  exits(0, "test_program run negate --variant right --benchmark_min_time=1x");
  const std::string before = file("results/results.json");
  EXPECT_THAT(
      exits(3, "ulimit -f 4; test_program run negate --variant right --benchmark_min_time=2000x"),
      HasSubstr("cannot write results/results.json"));
  EXPECT_EQ(file("results/results.json"), before);
  EXPECT_THAT(exits(0, "ls results"), Not(HasSubstr("draft")));
}

TEST_F(Supervision, ANewRunKeepsTheOneBefore) {
  exits(0, "test_program run negate --variant right");
  const std::string before = file("results/results.json");
  exits(0, "test_program run negate --variant reference");
  EXPECT_EQ(file("results/results.previous.json"), before);
}

TEST_F(Supervision, ResumeRefusesOtherContentsAndOtherRepetitions) {
  const std::string run = "warpgauge run compact --path cpu --input in.csv --resume";
  folder.write("in.csv", "1,2,3\n");
  exits(0, run + " && " + run);
  EXPECT_THAT(exits(2, run + " --benchmark_repetitions=2"), HasSubstr("another run"));
  folder.write("in.csv", "7,8,9\n");
  EXPECT_THAT(exits(2, run), HasSubstr("another run"));
}

TEST_F(Supervision, AMergeThatHoldsAFailureFails) {
  exits(1, "test_program run negate --variant spoils-17");
  exits(1, "test_program merge results --out merged");
  EXPECT_EQ(results("merged").failures.size(), 1U);
}

TEST_F(Supervision, ThreeShardsMergedAreOneWholeRun) {
  const std::string run =
      "warpgauge run compact ring --path cpu --param n=1e4,2e4,3e4 --benchmark_min_time=8x";
  exits(0, run + " --out whole && for i in 1 2 3; do " + run +
               " --shard $i/3 --out s$i || exit; done");
  exits(0, "warpgauge merge s1 s2 s3 --out merged && warpgauge report merged whole --out both");
  EXPECT_EQ(names(results("merged")), names(results("whole")));
  EXPECT_EQ(results("merged").machines.size(), 3U);
  exits(0, "warpgauge compare whole merged --path cpu --threshold 1e9");
  EXPECT_THAT(exits(1, "warpgauge merge s1 s3 --out short"), HasSubstr("2"));
  EXPECT_TRUE(results("short").partial);
  exits(1, "warpgauge compare whole short --path cpu --threshold 1e9");
  exits(2, "warpgauge merge s1 s1 s2 s3 --out twice");
}

using OwnRegistry = Program;

TEST_F(OwnRegistry, ReachesTheWorkers) {
  EXPECT_EQ(exits(0, "own_registry"), "right passed\naborts crashed\n");
}

TEST_F(OwnRegistry, ThatTheWorkersLackIsAnErrorAndNoFaultOfTheVariants) {
  EXPECT_THAT(exits(2, "FORGET_THE_REGISTRY=1 own_registry"),
              HasSubstr("no workload 'ones'; give serve_if_worker the registry"));
}

}  // namespace
}  // namespace warpgauge::test
