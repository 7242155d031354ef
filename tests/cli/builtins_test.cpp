// The real workloads through the real program, on the cpu path and on a GPU.

#include <algorithm>

#include "cli/program.hpp"
#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/core/path.hpp"
#include "warpgauge/kernels/cpu.hpp"

namespace warpgauge::test {
namespace {

std::vector<std::string> builtin_names() {
  Registry registry;
  bench::add_builtins(registry);
  std::vector<std::string> names;
  for (const WorkloadEntry& workload : registry.workloads()) names.push_back(workload.name);
  return names;
}

class Builtin : public Program, public testing::WithParamInterface<std::string> {
 protected:
  /// Three threads, whatever the machine has, so that the work is shared out unevenly.
  void verify_tuned_with_vectors_of(int bits) const {
    if (cpu_vector_bits() < bits) GTEST_SKIP() << "no vectors of " << bits << " bits";
    EXPECT_THAT(
        exits(0, "WARPGAUGE_VECTOR_BITS=" + std::to_string(bits) +
                     " OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive warpgauge verify --path cpu "
                     "--variant tuned --largest 2^18 " +
                     GetParam()),
        HasSubstr(" 0 failed, 0 skipped"));
  }
};

TEST_P(Builtin, TunedVerifiesWith128BitVectors) { verify_tuned_with_vectors_of(128); }
TEST_P(Builtin, TunedVerifiesWith256BitVectors) { verify_tuned_with_vectors_of(256); }
TEST_P(Builtin, TunedVerifiesWith512BitVectors) { verify_tuned_with_vectors_of(512); }

TEST_P(Builtin, VerifiesOnTheCpu) {
  EXPECT_THAT(exits(0, "warpgauge verify --path cpu --largest 2^18 " + GetParam()),
              HasSubstr(" 0 failed, 0 skipped"));
}

TEST_P(Builtin, VerifiesOnEveryPathOfAGpu) {
  SKIP_WITHOUT_GPU();
  EXPECT_THAT(exits(0, "warpgauge verify --budget 0 " + GetParam()), HasSubstr("on 7 paths"));
}

INSTANTIATE_TEST_SUITE_P(, Builtin, testing::ValuesIn(builtin_names()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

class OnGpu : public Program {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }
};

TEST_F(OnGpu, RunTimesEveryPathWithItsCeilingsAndPhases) {
  exits(0, "warpgauge run compact --param n=4e6 --variant thrust --benchmark_min_time=3x");
  const core::Results run = results();
  ASSERT_EQ(run.rows.size(), core::path_kinds.size());
  const core::Ceilings& ceilings = run.machines.at(0).ceilings;
  EXPECT_GT(std::min({ceilings.copy, ceilings.h2d, ceilings.d2h, ceilings.duplex}), 0);
  for (const core::Row& row : run.rows) {
    EXPECT_EQ(row.phases.has_value(), row.id.path == "pinned" || row.id.path == "pageable");
    EXPECT_EQ(row.chunks > 1, row.id.path.ends_with("pipelined"));
    EXPECT_GT(row.limit_seconds, 0);
  }
}

TEST_F(OnGpu, PipelinesTakeInputsLargerThanTheBudget) {
  const std::string run =
      "warpgauge run compact cluster-sum hex-skew --param n=2^23 --device-memory 24MiB "
      "--variant tuned,thrust --benchmark_min_time=1x --path ";
  EXPECT_THAT(exits(3, run + "pinned"), HasSubstr("24 MiB is free"));
  exits(0, run + "pinned-pipelined,pageable-pipelined");
  EXPECT_GE(results().rows.size(), 12U);
  EXPECT_TRUE(results().skipped.empty());
  EXPECT_THAT(results().rows.at(0).id.name(), HasSubstr("/device-memory:25165824"));
}

TEST_F(OnGpu, TaperedChunksAndSplitDownloadsValidate) {
  exits(0,
        "warpgauge run compact --param n=2^23 --param keep=0.5,0.99 --offset 1 --variant "
        "tuned,thrust --path pinned-pipelined --benchmark_min_time=2x --check-every-sample");
  const core::Results run = results();
  EXPECT_EQ(run.rows.size(), 4U);
  for (const core::Row& row : run.rows) EXPECT_EQ(row.chunks, 10);
}

TEST_F(OnGpu, HexSkewClimbsSmallGridsWhenItsLayersAreTuned) {
  EXPECT_THAT(exits(0,
                    "warpgauge verify hex-skew --variant tuned --path device --budget 0 "
                    "--param layout=grid --tune layers=3 --largest 2^17"),
              HasSubstr(" 0 failed"));
}

TEST_F(OnGpu, KernelsThatOnlyLargeInputsTakeHaveNoStrayReadOrRace) {
  const std::string verify = "warpgauge verify --variant tuned --path device --stress stray,races ";
  for (const char* large :
       {"compact --param n=524289",
        "hex-skew --param n=200003 --param layout=grid --param metric=equiangle"}) {
    EXPECT_THAT(exits(0, verify + large), HasSubstr(" 0 failed, 0 skipped"));
  }
}

TEST_F(OnGpu, TransferAndAllocValidate) {
  EXPECT_THAT(exits(0, "warpgauge verify transfer alloc"), HasSubstr("transfer registered"));
}

TEST_F(OnGpu, EveryPitfallThatIsKindToTheGpuIsCaught) {
  EXPECT_THAT(exits(0, "warpgauge pitfalls"), HasSubstr("Caught 30 of 30"));
}

TEST_F(OnGpu, AStrayReadAndAMisalignedLoadGetTheirCauses) {
  EXPECT_THAT(exits(0, "warpgauge pitfalls --faults stray-read misaligned-vector-load"),
              HasSubstr("Caught 2 of 2"));
}

TEST_F(OnGpu, RightVariantsPassTheCostlyStresses) {
  const std::string text = exits(
      0, "warpgauge verify compact --variant tuned,thrust --path device --stress graph,thin,stray");
  EXPECT_THAT(text,
              HasSubstr("under the stress graph (thrust): it says that it cannot be captured"));
}

TEST_F(Program, TheBuiltInChecksPassTheAudit) {
  const std::string text = exits(0, "warpgauge audit");
  EXPECT_THAT(text, HasSubstr("sound overlap-polygon"));
  EXPECT_THAT(text, Not(HasSubstr("passes with")));
}

TEST_F(Program, AuditTakesNoChangeOfAZerosSignForAFault) {
  EXPECT_THAT(exits(0, "warpgauge audit ring --param radius=0"), Not(HasSubstr("passes with")));
}

TEST_F(Program, StressTakesKindsOrStandsAlone) {
  const std::string verify = "warpgauge verify --path cpu --variant tuned --param n=99 ";
  EXPECT_THAT(exits(0, verify + "--stress ties hex-skew"), HasSubstr("\n1 passed"));
  EXPECT_THAT(exits(0, verify + "--stress hex-skew"), HasSubstr("\n7 passed"));
  EXPECT_THAT(exits(2, verify + "--stress tie hex-skew"), HasSubstr("did you mean 'ties'"));
  EXPECT_THAT(exits(2, verify + "--stress --sanitize"), HasSubstr("separate runs"));
  EXPECT_THAT(exits(2, verify + "ring --stress ties magnitude"), HasSubstr("with commas"));
  EXPECT_THAT(exits(2, "warpgauge verify ring --largest 3000 --stress huge"),
              HasSubstr("--largest"));
}

TEST_F(OnGpu, AJoinedSideStreamPassesAndASettingThatCannotLaunchIsSkipped) {
  exits(0, "test_program run spin --variant plain,joined --path device --tune block=32,2048");
  EXPECT_EQ(results().rows.size(), 2U);
  EXPECT_THAT(results().skipped.at(0).reason, HasSubstr("cannot launch"));
}

}  // namespace
}  // namespace warpgauge::test
