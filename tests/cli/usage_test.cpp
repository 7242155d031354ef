#include <algorithm>
#include <set>
#include <sstream>

#include "cli/program.hpp"

namespace warpgauge::test {
namespace {

using Usage = Program;

TEST_F(Usage, EveryCommandHasHelpWithAnExample) {
  for (const std::string name : {"list", "run", "verify", "compute", "report", "compare", "profile",
                                 "merge", "audit", "pitfalls", "try", "new"}) {
    EXPECT_THAT(exits(0, "warpgauge " + name + " --help"),
                HasSubstr("Example:\n  warpgauge " + name));
    EXPECT_THAT(exits(0, "warpgauge help " + name), HasSubstr("Usage: warpgauge " + name));
    EXPECT_THAT(exits(0, "warpgauge --help"), HasSubstr("\n  " + name + " "));
  }
}

TEST_F(Usage, BadInputGetsOneLineAndLeavesEarlierResultsWhole) {
  struct Refusal {
    int status;
    std::string arguments;
    std::string cause;
  };
  folder.write("results/results.json", "earlier");
  folder.write("cut.csv", "x,y,z\n1,2,3\n4,5");
  folder.write("fine.csv", "x,y,z\n1,2,3\n");
  folder.write("clusters.csv", "cluster,value\n0,1\n9,1\n");
  for (const Refusal& refusal : std::vector<Refusal>{
           {2, "rnu", "did you mean 'run'"},
           {2, "run compakt", "did you mean 'compact'"},
           {2, "run compact --variant tund", "did you mean 'tuned'"},
           {2, "run compact --path pined", "did you mean 'pinned'"},
           {2, "run compact --path gpu", "did you mean 'device'"},
           {2, "run compact --out --resume", "--out needs a value"},
           {2, "verify compact --junit --sanitize", "--junit needs a value"},
           {2, "run ring --param n=$(seq -s, 1000) --param phase=$(seq -s, 1000)",
            "more than 250000 cases"},
           {2, "run compact --param treshold=1", "did you mean 'threshold'"},
           {2, "run compact --prest full", "did you mean '--preset'"},
           {2, "run compact --var tuned", "did you mean '--variant'"},
           {2, "list --format JSON", "did you mean 'json'"},
           {2, "run mything", "unknown workload 'mything' (known: compact"},
           {2, "run --param values=special", "cluster-sum: "},
           {2, "run compact --param n=1,000,000", "commas separate values"},
           {2, "run compact --device 0,1", "one GPU or `all`"},
           {2, "run compact --input fine.csv --junit ./fine.csv", "overwrite the input"},
           {2, "run compact --input results/results.csv", "overwrite the input"},
           {2, "run compact --junit results/results.json", "another output"},
           {2, "run compact --junit a/results.json --benchmark_out=a/results.json",
            "another output"},
           {2, "run compact --input - --junit fine.csv < fine.csv", "overwrite the input"},
           {2, "compute compact --input - --output fine.csv < fine.csv", "overwrite the input"},
           {2, "run compact --benchmark_out=results", "it is a folder"},
           {2, "verify compact --input fine.csv --junit fine.csv", "overwrite the input"},
           {2, "compare results results --markdown results/results.json", "overwrite the input"},
           {2, "try fine.csv --program results", "it is a folder"},
           {2, "profile compact --tool none --dry-run", "--dry-run needs"},
           {2, "compute hex-skew --input fine.csv --output a.csv", "this is a table"},
           {2, "run cluster-sum --param keys=zip", "did you mean 'zipf'"},
           {2, "run compact --param keep=2", "keep must be from 0 to 1"},
           {2, "run compact --param n=-1", "n must be from 0"},
           {2, "run compact --param n", "NAME=V1,V2"},
           {2, "run compact --variant cub --path cpu", "matches no case"},
           {2, "run compact --path cpu --benchmark_filter=nothing", "matches no case"},
           {2, "run compact --shard 0/3", "I from 1 to N"},
           {2, "run compact --input ''", "--input is empty"},
           {2, "run compact --input missing.csv", "missing.csv"},
           {2, "run compact --input cut.csv", "cut.csv"},
           {2, "run compact --input fine.csv --param n=5", "cannot go with --input"},
           {2, "run ring --input fine.csv", "is not a folder"},
           {2, "run transfer --input fine.csv", "reads no file"},
           {2, "run cluster-sum --input clusters.csv --param k=4", "clusters.csv"},
           {2, "compute compact --input fine.csv --output fine.csv", "overwrite the input"},
           {2, "compute compact --path cpu --param n=1,2 --output a.csv", "selects 2 cases"},
           {2, "report results --out page", "results.json"},
           {2, "new compact --output fine.csv", "exists already"},
           {3, "run compact --path cpu --param n=2^40", "of host memory"},
           {3, "run compact --path device", "needs a GPU"},
           {3, "run compact --variant cub,thrust", "the variant cub needs a GPU"},
           {3, "run transfer", "needs a GPU"},
           {3, "pitfalls", "needs a GPU"}}) {
    const std::string text =
        exits(refusal.status, "CUDA_VISIBLE_DEVICES= warpgauge " + refusal.arguments);
    EXPECT_THAT(text, HasSubstr(refusal.cause));
    EXPECT_EQ(std::ranges::count(text, '\n'), 1) << text;
  }
  EXPECT_EQ(file("results/results.json"), "earlier");
}

TEST_F(Usage, WithNoGpuRunDoesTheCpuPathAndSaysSo) {
  EXPECT_THAT(exits(0, "CUDA_VISIBLE_DEVICES= warpgauge run compact --param n=1000"),
              testing::StartsWith("No GPU"));
  EXPECT_THAT(file("results/report.md"), HasSubstr("only the cpu path"));
  const core::Results run = results();
  EXPECT_FALSE(run.machines.at(0).gpu);
  ASSERT_EQ(run.rows.size(), 3U);
  for (const core::Row& row : run.rows) EXPECT_EQ(row.id.path, "cpu");
}

TEST_F(Usage, GoogleBenchmarksFlagsWork) {
  const std::string run = "warpgauge run compact --path cpu --param n=10,20 ";
  EXPECT_EQ(exits(0, run + "--benchmark_list_tests=true --benchmark_filter='thrust.*n:20'"),
            "compact/thrust/cpu/n:20/threshold:5/keep:0.5/values:finite\n");
  exits(0,
        run +
            "--benchmark_filter='-thrust|tuned' --benchmark_repetitions=3 --benchmark_min_time=7x "
            "--benchmark_out=copy.json");
  const core::Results copy = results("copy.json");
  ASSERT_EQ(copy.rows.size(), 6U);
  for (const core::Row& row : copy.rows) {
    EXPECT_EQ(row.id.variant, "reference");
    EXPECT_EQ(row.samples_seconds.size(), 7U);
  }
  EXPECT_THAT(file("copy.json"), HasSubstr("aggregate"));
  exits(0, run + "--benchmark_min_time=1x --benchmark_out=./results/results.json");
  EXPECT_EQ(results().rows.size(), 6U);
}

TEST_F(Usage, PipesWorkAndALogIsAppendedTo) {
  folder.write("in.csv", "1,2,3\n7,8,9\n");
  folder.write("log.txt", "earlier\n");
  exits(0, "cat in.csv | warpgauge compute compact --path cpu --input - --output - >> log.txt");
  EXPECT_EQ(file("log.txt"), "earlier\nx,y,z\n7,8,9\n");
  EXPECT_THAT(exits(0, "warpgauge verify compact --path cpu --input <(cat in.csv)"),
              HasSubstr("9 passed"));
}

TEST_F(Usage, ANameThatNoCaseHasIsNoted) {
  const std::string text = exits(
      0, "warpgauge run hex-skew --param n=9 --path cpu --variant naive,thrust --tune layers");
  EXPECT_THAT(text, HasSubstr("No case in this selection has the variant naive."));
  EXPECT_THAT(text, HasSubstr("No case in this selection has the tunable layers."));
}

TEST_F(Usage, AnyFileNameAndLocaleWork) {
  folder.write("a b'\xe9.csv", "x;y;z\r\n0,5;0,25;7,5\r\n1;1;1\r\n");
  exits(0,
        "LC_ALL=de_DE.UTF-8 warpgauge compute compact --path cpu --input a*.csv --output 'o u "
        "t.csv'");
  EXPECT_EQ(file("o u t.csv"), "x,y,z\n0.5,0.25,7.5\n");
}

TEST_F(Usage, ProfileKeepsAFileNameOneArgumentAndPassesTheRestOn) {
  folder.write("a b; $(touch oops).csv", "x,y,z\n1,2,3\n");
  const std::string line =
      exits(0, "warpgauge profile compact --tool ncu --input a*.csv --dry-run -- --set full");
  const std::string words = exits(0, "printf '[%s]' " + line);
  EXPECT_THAT(
      words,
      HasSubstr(
          "[--clock-control][none][--nvtx][--nvtx-include][warpgauge@compact.tuned.device/]"));
  EXPECT_THAT(words, HasSubstr("[--input][a b; $(touch oops).csv]"));
  EXPECT_THAT(words, HasSubstr("[--set][full]"));
  EXPECT_FALSE(std::filesystem::exists(folder / "oops"));
}

TEST_F(Usage, RefusedCountersGetAdvice) {
  folder.write("ncu", "#!/bin/sh\necho '==ERROR== ERR_NVGPUCTRPERM'; exit 1\n");
  EXPECT_THAT(exits(3, "chmod +x ncu; PATH=$PWD:$PATH warpgauge profile compact --tool ncu"),
              HasSubstr("NVreg_RestrictProfilingToAdminUsers=0"));
}

TEST_F(Usage, NvtxRangesAreNamedAndNested) {
  std::istringstream lines(exits(0,
                                 "NVTX_INJECTION64_PATH=$1/libnvtx_recorder.so test_program verify "
                                 "thirds --variant loop --param n=9 --chunk-items 9"));
  std::set<std::string> ranges;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("nvtx ")) ranges.insert(line.substr(5));
  }
  const std::string inside = "warpgauge:thirds.loop.cpu>n=9";
  EXPECT_THAT(ranges, testing::UnorderedElementsAre("warpgauge:generate", "warpgauge:reference",
                                                    "warpgauge:thirds.loop.cpu", inside,
                                                    inside + ">h2d", inside + ">kernel",
                                                    inside + ">d2h", inside + ">validate"));
}

TEST_F(Usage, AProfiledCaseRunsOnceInsideItsRangeAfterItsWarmUp) {
  EXPECT_EQ(exits(0,
                  "NVTX_INJECTION64_PATH=$1/libnvtx_recorder.so test_program profile thirds --tool "
                  "none | grep kernel"),
            "nvtx warpgauge:warm-up>kernel\nnvtx warpgauge:thirds.loop.cpu>n=1000>kernel\n");
}

}  // namespace
}  // namespace warpgauge::test
