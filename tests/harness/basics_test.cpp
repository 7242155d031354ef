#include <random>
#include <type_traits>
#include <vector>

#include <gmock/gmock.h>

#include "options.hpp"
#include "run/counters.hpp"
#include "support/harness.hpp"
#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge {
namespace {

static_assert(!std::is_convertible_v<View<float, Host>, View<float, Device>>);
static_assert(!std::is_constructible_v<View<float, Device>, float*, std::int64_t>);
static_assert(!std::is_constructible_v<View<float, Device>, std::vector<float>&>);
static_assert(!std::is_convertible_v<View<const float, Device>, View<float, Device>>);

TEST(Views, AskCudaWhatARawPointerIs) {
  SKIP_WITHOUT_GPU();
  std::vector<std::byte> host(8);
  const auto device = allocate_device(8);
  EXPECT_EQ(device_view(device.get(), 8).data(), device.get());
  EXPECT_EQ(host_view(host.data(), 8).data(), host.data());
  EXPECT_THROW(device_view(host.data(), 8), std::invalid_argument);
  EXPECT_THROW(host_view(device.get(), 8), std::invalid_argument);
}

TEST(Arena, GrowsDuringWarmUpAndNotOnceFrozen) {
  int allocations = 0;
  Arena arena([&](std::int64_t bytes) {
    ++allocations;
    return allocate_host(bytes);
  });
  const auto call = [&] {
    arena.reset();
    arena.allocate(100);
    arena.release(arena.allocate(1000));
    arena.allocate(500);
  };
  call();
  arena.freeze(true);
  call();
  EXPECT_EQ(allocations, 2);
  EXPECT_EQ(arena.peak_bytes(), 1100);
  EXPECT_THROW(arena.allocate(1), std::runtime_error);
}

TEST(Arena, HoldsAFewTimesItsPeakHoweverInputsGrow) {
  for (unsigned trial = 0; trial < 100; ++trial) {
    std::mt19937 random(trial);
    std::int64_t held = 0;
    Arena arena([&](std::int64_t bytes) {
      held += bytes;
      return allocate_host(bytes);
    });
    std::vector<std::int64_t> bytes_per_item(1 + random() % 6);
    for (std::int64_t& bytes : bytes_per_item) bytes = std::uniform_int_distribution(1, 16)(random);
    for (std::int64_t n = 1; n < 5000; n += std::uniform_int_distribution(1, 20)(random)) {
      arena.reset();
      for (const std::int64_t bytes : bytes_per_item) arena.allocate(bytes * n);
      ASSERT_LE(held, 5 * arena.peak_bytes()) << "trial " << trial << ", n=" << n;
    }
  }
}

TEST(Arena, TightBlocksEndWhereTheirRequestDoes) {
  std::vector<std::int64_t> capacities;
  const auto source = [&](std::int64_t bytes) {
    capacities.push_back(bytes);
    return allocate_host(bytes);
  };
  Arena arena(source, Arena::Fit::tight);
  arena.release(arena.allocate(1000));
  arena.allocate(1001);
  EXPECT_EQ(capacities, (std::vector<std::int64_t>{1000, 1001}));
}

TEST(Arena, ExactBlocksServeOnlyTheirOwnSize) {
  Arena arena(allocate_host, Arena::Fit::exact);
  const std::byte* large = arena.allocate(1000);
  arena.reset();
  EXPECT_NE(arena.allocate(999), large);
  EXPECT_EQ(arena.allocate(1000), large);
}

TEST(Sizes, ReadInEveryForm) {
  EXPECT_EQ(parse_integer("1000000", "n"), 1'000'000);
  EXPECT_EQ(parse_integer("1e6", "n"), 1'000'000);
  EXPECT_EQ(parse_integer("2.5e3", "n"), 2500);
  EXPECT_EQ(parse_integer("2^20", "n"), 1 << 20);
  for (const char* bad : {"", "1.5", "2^", "2^99", "nan", "inf", "1e400", "12k", "0x10"}) {
    EXPECT_THROW(parse_integer(bad, "n"), UsageError) << bad;
  }
  EXPECT_EQ(tools::parse_bytes("512MiB", "size"), 512 << 20);
  EXPECT_EQ(tools::parse_bytes("1.5 GB", "size"), 1'500'000'000);
  EXPECT_EQ(tools::parse_bytes("64k", "size"), 64 << 10);
  EXPECT_THROW(tools::parse_bytes("MiB", "size"), UsageError);
}

TEST(Random, IsFixedByItsSeed) {
  const auto draw = [](std::uint64_t seed) {
    std::vector<int> values(100'000);
    Random(seed).uniform(View<int, Host>(values), -1, 1);
    return values;
  };
  EXPECT_EQ(draw(7), draw(7));
  EXPECT_NE(draw(7), draw(8));
  for (const int value : {-1, 0, 1}) EXPECT_NEAR(std::ranges::count(draw(7), value), 33'333, 600);
}

TEST(ShellText, GivesEachArgumentBackToAShell) {
  const test::TemporaryFolder folder;
  const bench::Command command{"printf", "[%s]", "a b", "it's", "$(true)", "", "*", "~"};
  ASSERT_EQ(bench::run_command({"sh", "-c", bench::shell_text(command)}, folder / "out"), 0);
  EXPECT_EQ(bench::file_text(folder / "out"), "[a b][it's][$(true)][][*][~]");
}

TEST(Counters, AreReadFromNsightComputesCsv) {
  const auto launches = bench::parse_counters(
      "==PROF== Connected\n"
      R"csv("ID","Kernel Name","dram__bytes.sum.per_second","gpu__time_duration.sum",)csv"
      R"csv("launch__registers_per_thread","l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",)csv"
      R"csv("sm__warps_active.avg.pct_of_peak_sustained_active"
"","","byte/s","ns","register/thread","","%"
"0","scan<int, 4>(Io, float)","2,900,000,000,000.5","404,160","80","1,234","37.5"
"1","void unnamed>::climb<(Metric)1, <unnamed>::Feed>(Mesh)","1","1","1","1","1"
)csv");
  ASSERT_EQ(launches.size(), 2U);
  const std::array kernels{launches[0].counters, launches[1].counters};
  EXPECT_EQ(kernels[1].kernel, "climb<(Metric)1, Feed>");
  EXPECT_EQ(kernels[0].kernel, "scan<int, 4>");
  EXPECT_DOUBLE_EQ(kernels[0].seconds, 404.16e-6);
  EXPECT_DOUBLE_EQ(kernels[0].dram_bytes_per_second, 2'900'000'000'000.5);
  EXPECT_EQ(kernels[0].occupancy, 0.375);
  EXPECT_EQ(kernels[0].registers, 80);
  EXPECT_EQ(kernels[0].bank_conflicts, 1234);
}

}  // namespace
}  // namespace warpgauge
