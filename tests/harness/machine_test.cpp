// Machines other than the one that the tests run on.

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gpu/gpu_trouble.hpp"
#include "gpu/host_cache.hpp"
#include "support/harness.hpp"
#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/bench/plan.hpp"
#include "warpgauge/internal/cgroup.hpp"

namespace warpgauge::bench {
namespace {

TEST(ControlGroups, TheTightestOfNestedLimitsBinds) {
  const TemporaryFolder root;
  root.write("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
  root.write("sys/fs/cgroup/slurm/job_7/memory.max", "1000\n");
  root.write("sys/fs/cgroup/slurm/job_7/memory.stat", "file 600\nanon 300\n");
  root.write("sys/fs/cgroup/slurm/job_7/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
  root.write("sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/slurm/memory.max", "5000\n");
  EXPECT_EQ(core::cgroup_free_bytes(root.path()), 700);
  EXPECT_EQ(core::cgroup_cores(root.path()), 3);
}

TEST(ControlGroups, Version1HasATreeForEachController) {
  const TemporaryFolder root;
  root.write("proc/self/cgroup", "5:cpuset:/other\n4:memory:/job\n3:cpu,cpuacct:/job\n0::/\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1000\n");
  root.write("sys/fs/cgroup/memory/job/memory.stat", "rss 1\ntotal_rss 100\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(core::cgroup_free_bytes(root.path()), 900);
  EXPECT_EQ(core::cgroup_cores(root.path()), 2);
  EXPECT_EQ(core::cgroup_cores(root / "nowhere"), std::nullopt);
}

TEST(IntegratedGpu, HostAndDeviceBuffersComeFromOnePool) {
  Registry registry;
  add_builtins(registry);
  Plan plan =
      make_plan(registry, {{.workloads = {"ring"}, .variants = {"tuned"}, .paths = {"device"}}});
  const Case& only = plan.at(0).cases.at(0);
  Inventory machine{
      .machine = {}, .free_device_bytes = only.host_bytes, .free_host_bytes = only.host_bytes};
  EXPECT_TRUE(fit_to_machine(plan, machine).empty());
  machine.shares_memory = true;
  EXPECT_EQ(fit_to_machine(plan, machine).size(), 1U);
}

TEST(GpuTrouble, PtxThatIsTooNewForTheDriverIsNotAMissingGpu) {
  EXPECT_TRUE(means_no_gpu(cudaErrorNoDevice));
  EXPECT_FALSE(means_no_gpu(cudaErrorUnsupportedPtxVersion));
  EXPECT_THAT(explain_gpu_trouble({cudaErrorUnsupportedPtxVersion, "starting"}, 12020),
              testing::ContainsRegex("supports CUDA 12\\.2.*cannot compile this PTX"));
}

TEST(GpuTrouble, CodeIsNativeOnlyWithinItsGeneration) {
  EXPECT_TRUE(runs_natively({750, 900}, 900));
  EXPECT_TRUE(runs_natively({800}, 860));
  EXPECT_FALSE(runs_natively({750, 900}, 860));
  EXPECT_FALSE(runs_natively({750, 890}, 860));
  EXPECT_FALSE(runs_natively({750, 900}, 1200));
}

TEST(HostCaches, EvictionStaysWithinItsBytesAndKeepsThem) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t room = 5 << 20;
  void* const mapped =
      mmap(nullptr, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::span<std::byte> all(static_cast<std::byte*>(mapped) + page, room);
  ASSERT_EQ(mprotect(all.data(), room, PROT_READ | PROT_WRITE), 0);
  std::ranges::fill(all, std::byte{7});
  for (const std::size_t bytes : {0UL, 1UL, 63UL, 64UL, 65UL, room - 1, room}) {
    bench::evict_from_host_caches(all.first(bytes));
    bench::evict_from_host_caches(all.last(bytes));
  }
  EXPECT_EQ(std::ranges::count(all, std::byte{7}), room);
  munmap(mapped, room + 2 * page);
}

}  // namespace
}  // namespace warpgauge::bench
