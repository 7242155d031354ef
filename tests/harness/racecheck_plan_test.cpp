// Which cases `verify --stress` gives to racecheck. Planning them needs no GPU.

#include <gmock/gmock.h>

#include "run/preparation.hpp"

namespace warpgauge::bench {
namespace {

using testing::HasSubstr;

/// A run that has a `races` job, as one on a GPU would.
Preparation with_races(const std::string& workload, const RunOptions& options) {
  Preparation prepared({.workloads = {workload}, .variants = {"tuned"}, .paths = {"cpu"}}, options,
                       Mode::verify, Scope::verify);
  prepared.plan.front().stress = Stress::races;
  return prepared;
}

std::int64_t largest_n(const RunOptions& options) {
  std::int64_t largest = -1;
  for (const Job& job : with_races("ring", options).racecheck_plan({.workloads = {"ring"}})) {
    const core::Value* n = core::find(job.cases.front().id.params, "n");
    largest = std::max(largest, std::get<std::int64_t>(*n));
  }
  return largest;
}

TEST(RacecheckPlan, KeepsToTheUsersLargestSizeAndToItsOwn) {
  EXPECT_GT(largest_n({}), 100);
  EXPECT_THAT(largest_n({.largest = 100}), testing::AllOf(testing::Gt(0), testing::Le(100)));
  EXPECT_EQ(largest_n({.largest = 1 << 30}), largest_n({}));
}

TEST(RacecheckPlan, NamesTheLimitsThatItsCasesRunUnder) {
  Preparation prepared = with_races("ring", {.settings = {.shared_memory = 65536}});
  const Plan plan = prepared.racecheck_plan({.workloads = {"ring"}});
  ASSERT_FALSE(plan.empty());
  for (const Job& job : plan) {
    for (const Case& each : job.cases)
      EXPECT_THAT(each.id.name(), HasSubstr("shared-memory:65536"));
  }
}

}  // namespace
}  // namespace warpgauge::bench
