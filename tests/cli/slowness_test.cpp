// What a run says of kernels that are slow for a planted reason.

#include <map>

#include "cli/program.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::test {
namespace {

class SlowKernels : public Program {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }

  /// Each variant's sentence.
  std::map<std::string, std::string> sentences() {
    const core::Results run = results();
    const std::vector<std::string> found = reports::diagnoses_of(run);
    std::map<std::string, std::string> by_variant;
    for (std::size_t i = 0; i < found.size(); ++i) by_variant[run.rows[i].id.variant] = found[i];
    return by_variant;
  }
};

TEST_F(SlowKernels, GetTheirSentenceWithNoCounters) {
  const std::string text = exits(0, "slow_kernels run twice --path device");
  if (results().rows.at(0).kernels.empty()) GTEST_SKIP() << "CUPTI is missing";
  auto found = sentences();
  EXPECT_THAT(found["spills"], HasSubstr("in local memory"));
  EXPECT_THAT(found["few-blocks"], HasSubstr("14 blocks leave"));
  EXPECT_THAT(found["low-occupancy"], HasSubstr("which its shared memory limits"));
  EXPECT_THAT(found["tiny-launches"], HasSubstr("128 launches"));
  EXPECT_THAT(found["waits"], HasSubstr("because the call synchronises"));
  for (const char* unexplained : {"plain", "uncoalesced", "conflicts", "needless-work"}) {
    EXPECT_EQ(found.at(unexplained), "") << unexplained;
  }
  EXPECT_THAT(text, HasSubstr(found["few-blocks"]));
}

TEST_F(SlowKernels, GetTheirSentenceFromCounters) {
  const Ran ran = shell(
      "slow_kernels run twice --path device --counters "
      "--variant plain,uncoalesced,conflicts,spills,needless-work");
  if (machine_refused(ran)) GTEST_SKIP() << ran.text;
  ASSERT_EQ(ran.status, 0) << ran.text;
  for (const core::Row& row : results().rows) EXPECT_EQ(row.counters.size(), 1U) << row.id.variant;
  auto found = sentences();
  EXPECT_THAT(found["uncoalesced"], HasSubstr("use 4 of each 32 bytes fetched"));
  EXPECT_THAT(found["conflicts"], HasSubstr("bank conflicts"));
  EXPECT_EQ(found.at("needless-work"), "");
  EXPECT_EQ(results().rows.at(1).counters.at(0).loads.sectors_per_request(), 32);
  EXPECT_NE(results().rows.at(1).counters.at(0).stall, "");
}

TEST_F(SlowKernels, HaveTheirLaunchesInTheRow) {
  exits(0, "slow_kernels run twice --path device --variant tiny-launches");
  const core::Row row = results().rows.at(0);
  EXPECT_GT(row.host_seconds, 0);
  if (row.kernels.empty()) GTEST_SKIP() << "CUPTI is missing";
  ASSERT_EQ(row.kernels.size(), 1U);
  const core::KernelRecord& kernel = row.kernels[0];
  EXPECT_EQ(kernel.name, "warpgauge::in_order");
  EXPECT_EQ(std::tuple(kernel.launches, kernel.blocks(), kernel.threads(), kernel.local_bytes),
            std::tuple(128, 32, 256, 0));
  EXPECT_EQ(kernel.occupancy, 1);
}

}  // namespace
}  // namespace warpgauge::test
