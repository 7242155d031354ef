#include <algorithm>
#include <functional>
#include <set>
#include <vector>

#include <gmock/gmock.h>

#include "trial/sampling.hpp"
#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/bench/plan.hpp"
#include "warpgauge/core/path.hpp"
#include "warpgauge/detail/chunking.hpp"
#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {
namespace {

using pipelining::Chunking;
using pipelining::plan_chunks;
using testing::Contains;
using testing::IsSupersetOf;

struct Sampled {
  std::int64_t samples = 0;
  double elapsed = 0;
  std::string_view stopped_by;
};

/// Follows the rule on a clock that only the samples advance.
Sampled sample(const std::function<double(int)>& seconds_of, SamplingLimits limits) {
  std::vector<double> samples;
  double clock = 0;
  Decision next;
  while ((next = decide(samples, clock, limits)).more > 0) {
    for (int i = 0; i < next.more; ++i)
      clock += samples.emplace_back(seconds_of(std::ssize(samples)));
  }
  return {std::ssize(samples) + 1, clock, next.stopped_by};
}

double noisy(int i) { return 1e-3 * (1 + (i * 37 % 100) / 100.0); }

TEST(StoppingRule, SteadySamplesStopEarlyOnPrecision) {
  const Sampled run =
      sample([](int i) { return 1e-3 * (1 + 0.001 * (i % 3)); }, {.cap_seconds = 10});
  EXPECT_EQ(run.stopped_by, "precision");
  EXPECT_EQ(run.samples, 15);
}

TEST(StoppingRule, OutliersDoNotHoldUpAKnownMedian) {
  EXPECT_EQ(sample([](int i) { return i % 10 == 0 ? 5e-3 : 1e-3; }, {}).stopped_by, "precision");
}

TEST(StoppingRule, NoisySamplesStopAtTheTimeCap) {
  const Sampled run = sample(noisy, {.cap_seconds = 0.1});
  EXPECT_EQ(run.stopped_by, "time-cap");
  EXPECT_NEAR(run.elapsed, 0.1, 0.01);
}

TEST(StoppingRule, NoisySamplesStopAtTheSampleCap) {
  const Sampled run = sample(noisy, {.cap_seconds = 10, .cap_samples = 40});
  EXPECT_EQ(run.stopped_by, "sample-cap");
  EXPECT_EQ(run.samples, 40);
}

TEST(StoppingRule, ASlowCaseStillGetsThreeSamples) {
  EXPECT_EQ(sample([](int) { return 5.0; }, {}).samples, 3);
}

TEST(StoppingRule, MinTimeOutlastsPrecisionAndTheCaps) {
  EXPECT_NEAR(sample([](int) { return 1e-3; }, {.min_seconds = 2}).elapsed, 2, 0.01);
}

TEST(StoppingRule, AFixedCountIsExact) {
  EXPECT_EQ(sample(noisy, {.fixed_samples = 1}).samples, 1);
  EXPECT_EQ(sample(noisy, {.fixed_samples = 777}).samples, 777);
}

class Planning : public testing::Test {
 protected:
  Planning() { add_builtins(registry); }

  static std::multiset<std::string> names(const Plan& plan) {
    std::multiset<std::string> all;
    for (const Job& job : plan) {
      for (const Case& each : job.cases) all.insert(each.id.name());
    }
    return all;
  }

  static std::int64_t n_of(const Job& job) {
    return std::get<std::int64_t>(*core::find(job.cases.front().id.params, "n"));
  }

  Registry registry;
};

TEST_F(Planning, FullHoldsEveryHeadlineCaseAndNoCaseTwice) {
  const auto full = names(make_plan(registry, {.scope = Scope::full}));
  EXPECT_TRUE(std::ranges::includes(full, names(make_plan(registry, {.scope = Scope::headline}))));
  EXPECT_EQ(std::ranges::adjacent_find(full), full.end());
}

TEST_F(Planning, FullSweepsFromTheFoundingSizeByAtMostEight) {
  std::set<std::int64_t> sizes;
  for (const Job& job : make_plan(registry, {{.workloads = {"compact"}}, Scope::full}))
    sizes.insert(n_of(job));
  EXPECT_EQ(*sizes.begin(), 10);
  EXPECT_EQ(std::ranges::adjacent_find(sizes, [](auto a, auto b) { return b > 8 * a; }),
            sizes.end());
}

TEST_F(Planning, VerifyCoversEdgesGrowthMisalignmentAndSeeds) {
  std::set<std::int64_t> sizes;
  std::set<int> offsets;
  std::set<std::uint64_t> seeds;
  for (const Job& job : make_plan(registry, {{.workloads = {"compact"}}, Scope::verify})) {
    if (n_of(job) <= 1 << 20) sizes.insert(n_of(job));
    offsets.insert(job.offset);
    seeds.insert(job.seed);
  }
  EXPECT_THAT(sizes, IsSupersetOf({0, 1, 4095, 4096, 4097}));
  const auto leaps = [](auto a, auto b) { return b > a + std::max<std::int64_t>(1, a / 20); };
  EXPECT_EQ(std::ranges::adjacent_find(sizes, leaps), sizes.end());
  EXPECT_THAT(offsets, testing::ElementsAre(0, 1, 2, 3, 4));
  EXPECT_EQ(seeds.size(), 3U);
}

TEST_F(Planning, ShardsAreABalancedPartitionThatKeepsRivalsTogether) {
  const Plan whole = make_plan(registry, {.scope = Scope::full});
  std::multiset<std::string> together;
  std::vector<double> loads;
  std::size_t jobs = 0;
  for (int index = 1; index <= 3; ++index) {
    const Plan shard = take_shard(whole, {index, 3});
    together.merge(names(shard));
    jobs += shard.size();
    double& load = loads.emplace_back();
    for (const Job& job : shard) {
      for (const Case& each : job.cases) load += each.seconds;
    }
  }
  EXPECT_EQ(together, names(whole));
  EXPECT_EQ(jobs, whole.size());
  EXPECT_LT(std::ranges::max(loads), 1.02 * std::ranges::min(loads));
}

TEST_F(Planning, APresetFitsItselfButANamedSizeIsAnError) {
  const Inventory small{.machine = {}, .free_device_bytes = 64 << 20, .free_host_bytes = 1LL << 40};
  Plan preset = make_plan(registry, {{.workloads = {"compact"}}, Scope::headline});
  EXPECT_THAT(fit_to_machine(preset, small),
              Contains(testing::Field(&core::Skip::reason, testing::HasSubstr("64 MiB is free"))));
  for (const std::string& name : names(preset)) {
    EXPECT_THAT(name, testing::ContainsRegex("-pipelined/|/cpu/"));
  }
  EXPECT_THAT(names(preset), Contains(testing::HasSubstr("-pipelined/")));

  Plan named = make_plan(registry, {{.workloads = {"compact"}, .params = {{"n", {"2^24"}}}}});
  EXPECT_THROW(fit_to_machine(named, small), MachineError);
}

TEST_F(Planning, ChunksCoverTheItemsAndFitTheBudgetWithRoomForScratch) {
  const auto problem = registry.workload("compact").make({{"n", "100000007"}}, {});
  constexpr std::int64_t budget = 32 << 20;
  for (const core::PathKind& path : core::path_kinds) {
    if (path.travel != core::Travel::pipelined) continue;
    const Chunking chunking = plan_chunks(problem->layout(), path, 0, budget);
    EXPECT_EQ(chunking.chunk(chunking.chunks - 1).end(), problem->items);
    EXPECT_GT(chunking.chunk(chunking.chunks - 1).count, 0);
    EXPECT_GT(chunking.lanes, 1);
    EXPECT_LE(chunking.lanes * chunking.chunk_items * 24, budget / 4);
  }
}

TEST_F(Planning, APinnedPipelineTakesOnlyTheChunksThatRepayTheirCopies) {
  const auto chunks = [&](const char* workload, const char* n) {
    const auto problem = registry.workload(workload).make({{"n", n}}, {});
    return plan_chunks(problem->layout(), find_named(core::path_kinds, "path", "pinned-pipelined"),
                       0, 1LL << 40)
        .chunks;
  };
  EXPECT_EQ(chunks("compact", "2^17"), 1);
  EXPECT_EQ(chunks("compact", "2^23"), 10);
  EXPECT_EQ(chunks("hex-skew", "2^21"), 7);  // as many bytes, but nearly all of them one way
}

TEST_F(Planning, TaperedChunksCoverEveryItemOnceInWholeUnits) {
  const core::PathKind& path = find_named(core::path_kinds, "path", "pinned-pipelined");
  for (std::int64_t n = 1 << 17; n < 1 << 28; n += n / 7) {
    const std::string size = std::to_string(n);
    for (const auto& problem :
         {registry.workload("compact").make({{"n", size}}, {}),
          registry.workload("hex-skew").make({{"n", size}, {"layout", "grid"}}, {})}) {
      const Chunking chunking = plan_chunks(problem->layout(), path, 0, 1LL << 40);
      std::int64_t covered = 0;
      for (std::int64_t index = 0; index < chunking.chunks; ++index) {
        const Range chunk = chunking.chunk(index);
        ASSERT_EQ(chunk.first, covered) << n;
        ASSERT_EQ(chunk.first % problem->split_unit, 0) << n;
        ASSERT_THAT(chunk.count, testing::AllOf(testing::Gt(0), testing::Le(chunking.chunk_items)));
        covered = chunk.end();
      }
      EXPECT_EQ(covered, problem->items);
      EXPECT_GE(chunking.chunks, chunking.lanes);
    }
  }
}

TEST_F(Planning, APinnedPipelineEndsOnAShortChunkUnlessTheirLengthIsGiven) {
  const auto problem = registry.workload("compact").make({{"n", "2^26"}}, {});
  const core::PathKind& path = find_named(core::path_kinds, "path", "pinned-pipelined");
  const Chunking chosen = plan_chunks(problem->layout(), path, 0, 1LL << 40);
  EXPECT_LT(chosen.chunk(chosen.chunks - 2).count, chosen.chunk_items / 4);
  EXPECT_LT(chosen.chunk(chosen.chunks - 1).count, chosen.chunk_items / 4);
  EXPECT_EQ(plan_chunks(problem->layout(), path, 1 << 22, 1LL << 40).chunks, 16);
}

TEST_F(Planning, OnlyLanesThatCopyOnTheHostGetAThreadEach) {
  const auto problem = registry.workload("compact").make({{"n", "2^26"}}, {});
  const auto plan = [&](const char* path) {
    return plan_chunks(problem->layout(), find_named(core::path_kinds, "path", path), 1 << 20,
                       1LL << 40);
  };
  EXPECT_EQ(plan("pinned-pipelined").lanes, 4);
  EXPECT_EQ(plan("pinned-pipelined").threads, 1);
  EXPECT_GE(plan("pageable-pipelined").threads, 4);
  EXPECT_EQ(plan("pageable-pipelined").threads, plan("pageable-pipelined").lanes);
}

TEST_F(Planning, AWorkloadThatCannotSplitIsOneChunk) {
  const auto problem = registry.workload("cluster-group").make({{"n", "2^26"}}, {});
  for (const core::PathKind& path : core::path_kinds)
    EXPECT_EQ(plan_chunks(problem->layout(), path, 100, 1LL << 40).chunks, 1);
}

}  // namespace
}  // namespace warpgauge::bench
