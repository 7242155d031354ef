// What a row says of its kernels, as far as that needs no GPU.

#include "gpu/kernel_trace.hpp"

#include <random>

#include <gmock/gmock.h>

#include "gpu/cupti.hpp"
#include "run/counters.hpp"

namespace warpgauge::bench {
namespace {

TEST(KernelTrace, GroupsKeepEveryLaunchAndTheLongestOnesShape) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (int round = 0; round < 50; ++round) {
    std::vector<core::KernelRecord> launches(1 + random() % 30);
    std::map<std::string, std::int64_t> longest;
    for (core::KernelRecord& launch : launches) {
      const auto length = static_cast<std::int64_t>(1 + random() % 100);
      launch = {.name = std::to_string(random() % 4),
                .seconds = static_cast<double>(length),
                .grid = {length, 1, 1}};
      longest[launch.name] = std::max(longest[launch.name], length);
    }
    const std::vector<core::KernelRecord> groups = grouped_by_name(launches);
    EXPECT_EQ(groups.size(), longest.size());
    EXPECT_EQ(groups[0].name, launches[0].name);
    EXPECT_EQ(core::seconds_in(groups), core::seconds_in(launches));
    for (const core::KernelRecord& group : groups) {
      EXPECT_EQ(group.blocks(), longest[group.name]);
      EXPECT_EQ(group.launches,
                std::ranges::count(launches, group.name, &core::KernelRecord::name));
    }
  }
}

TEST(KernelTrace, ADependentLaunchIsNotBlamedForItsWait) {
  const auto records = timed_in_order({{.start = 12, .end = 52, .stream = 1},
                                       {.start = 10, .end = 50, .stream = 1},
                                       {.start = 20, .end = 45, .stream = 2},
                                       {.start = 60, .end = 67, .stream = 1}});
  const auto took = [](double ticks) {
    return testing::Field(&core::KernelRecord::seconds, ticks);
  };
  EXPECT_THAT(records, testing::ElementsAre(took(40), took(2), took(25), took(7)));
}

TEST(KernelTrace, OccupancyNamesWhatBoundsIt) {
  cudaDeviceProp hopper{};
  hopper.major = 9;
  hopper.warpSize = 32;
  hopper.multiProcessorCount = 132;
  hopper.maxThreadsPerBlock = 1024;
  hopper.maxThreadsPerMultiProcessor = 2048;
  hopper.regsPerBlock = hopper.regsPerMultiprocessor = 1 << 16;
  hopper.sharedMemPerBlock = 48 << 10;
  hopper.sharedMemPerBlockOptin = 227 << 10;
  hopper.sharedMemPerMultiprocessor = 228 << 10;
  hopper.reservedSharedMemPerBlock = 1 << 10;
  const auto found = [&](std::int64_t threads, std::int64_t registers, std::int64_t shared) {
    core::KernelRecord kernel{.name = {},
                              .grid = {1056, 1, 1},
                              .block = {threads, 1, 1},
                              .registers = registers,
                              .shared_bytes = shared};
    set_occupancy(kernel, hopper);
    return std::tuple(kernel.occupancy, kernel.occupancy_bound_by, kernel.waves);
  };
  EXPECT_THAT(found(256, 32, 0), testing::FieldsAre(1, "", 1));
  EXPECT_THAT(found(256, 128, 0), testing::FieldsAre(0.25, "registers", 4));
  EXPECT_THAT(found(256, 32, 200 << 10), testing::FieldsAre(0.125, "shared memory", 8));
  EXPECT_THAT(found(32, 32, 0), testing::FieldsAre(0.5, "block size", 0.25));
}

TEST(Counters, TellTheirCaseTheirSectorsAndTheirMainStall) {
  const auto launches =
      parse_counters(R"csv("ID","thread Domain:Push/Pop_Range:PL_Type","Kernel Name",)csv"
                     R"csv("l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",)csv"
                     R"csv("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",)csv"
                     R"csv("smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio",)csv"
                     R"csv("smsp__average_warps_issue_stalled_selected_per_issue_active.ratio",)csv"
                     R"csv("smsp__average_warps_issue_stalled_wait_per_issue_active.ratio"
"0","7  ""warpgauge:a.b.device:none""  ""warpgauge:n=100:none"" ","k()","1,000","32,000","0.25","1","0.75"
)csv");
  ASSERT_EQ(launches.size(), 1U);
  EXPECT_TRUE(launches[0].is_within("a.b.device") && launches[0].is_within("n=100"));
  EXPECT_FALSE(launches[0].is_within("n=10") || launches[0].is_within("b.device"));
  EXPECT_EQ(launches[0].counters.loads.sectors_per_request(), 32);
  EXPECT_EQ(launches[0].counters.stall, "wait");
  EXPECT_EQ(launches[0].counters.stall_share, 0.375);
}

}  // namespace
}  // namespace warpgauge::bench
