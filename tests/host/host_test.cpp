// The calls on host memory, as a program would make them.

#include "warpgauge/kernels/host.hpp"

#include <numeric>
#include <vector>

#include <gmock/gmock.h>

#include "support/harness.hpp"
#include "warpgauge/internal/staging.hpp"
#include "warpgauge/reference/compact.hpp"
#include "warpgauge/reference/hex_skew.hpp"

namespace warpgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

auto is_refused_with(const char* words) {
  return testing::ThrowsMessage<UsageError>(HasSubstr(words));
}

TEST(HostCalls, RefuseBadInputBeforeTheyNeedAGpu) {
  HostRunner runner;
  std::vector<std::int32_t> ids{0, 1, 2};
  std::vector<std::uint32_t> offsets(3), indices(3);
  const auto group = [&] { cluster_group::call(runner, {ids, offsets, indices}); };
  EXPECT_THAT(group, is_refused_with("clusters[2] has the id 2, outside [0, 2)"));
  ids = {0, -1, 1};
  EXPECT_THAT(group, is_refused_with("clusters[1] has the id -1"));
  ids = {0, 1};
  EXPECT_THAT(group, is_refused_with("'indices' has 3 elements, and needs 2"));

  std::vector<HexSkew::Point> points(8);
  std::vector<HexSkew::Cell> cells{{{0, 1, 2, 3, 4, 5, 6, 7}}, {{0, 1, 2, 3, 4, 5, 6, 8}}};
  std::vector<float> values(2);
  const auto skew = [&] {
    hex_skew::call(runner, {{}, points, cells, values}, {.layout = HexSkew::Layout::cells});
  };
  EXPECT_THAT(skew, is_refused_with("cells[1] has the id 8, outside [0, 8)"));
  EXPECT_THAT([&] { overlap::call(runner, {{}, {}, values}, 2); }, is_refused_with("from 3 to 32"));
}

class HostCallsOnGpu : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_GPU(); }

  /// Compacts n points in `memory`, which has room for 6 n floats, and holds them against the
  /// reference.
  static void expect_compacts(HostRunner& runner, float* memory, std::int64_t n) {
    const auto part = [&](int index) {
      return View<float, Host>::unchecked(memory + index * n, n);
    };
    for (std::int64_t i = 0; i < 3 * n; ++i) memory[i] = static_cast<float>(i * 7919 % 1009) / 150;
    const std::int64_t kept =
        compact::call(runner, {part(0), part(1), part(2), part(3), part(4), part(5), {}}, {});

    std::vector<float> x(n), y(n), z(n);
    std::vector<std::int64_t> count(1);
    reference::compact({part(0), part(1), part(2), x, y, z, count}, {.n = n});
    ASSERT_EQ(kept, count[0]);
    EXPECT_TRUE(std::ranges::equal(part(3).subview(0, kept), std::span(x).first(kept)));
    EXPECT_TRUE(std::ranges::equal(part(5).subview(0, kept), std::span(z).first(kept)));
  }

  HostRunner runner;
};

TEST_F(HostCallsOnGpu, OneRunnerTakesThePathThatSuitsEachCall) {
  constexpr std::int64_t most = 3'000'001;
  std::vector<float> ordinary(6 * most);
  const auto pinned = pipelining::allocate_pinned(6 * most * sizeof(float));
  for (const std::int64_t n : {1000L, most, 0L, most - 77, 1L}) {
    expect_compacts(runner, ordinary.data(), n);
    EXPECT_EQ(runner.path(), n > 1000 ? "pageable-pipelined" : "pageable");
  }
  expect_compacts(runner, reinterpret_cast<float*>(pinned.get()), most);
  EXPECT_EQ(runner.path(), "pinned-pipelined");

  auto* points = reinterpret_cast<float*>(pinned.get());
  ring::call(runner, {host_view(points, 4), host_view(points + 4, 4)}, {.radius = 2, .phase = 0});
  EXPECT_EQ(runner.path(), "mapped");
  EXPECT_NEAR(points[2], -2, 1e-6);
  EXPECT_NEAR(points[4 + 1], 2, 1e-6);
}

TEST_F(HostCallsOnGpu, AnInputLargerThanTheBudgetGoesInChunks) {
  HostRunner small(16 << 20);
  std::vector<float> memory(6 << 22);
  expect_compacts(small, memory.data(), 1 << 22);
  EXPECT_GT(small.chunks(), 24);
}

TEST_F(HostCallsOnGpu, ClustersAreSummedAcrossChunksAndGrouped) {
  constexpr int n = 3'000'000;
  std::vector<std::int32_t> ids(n);
  for (int i = 0; i < n; ++i) ids[i] = i % 3;
  const std::vector<float> halves(n, 0.5F);
  std::vector<std::uint32_t> counts(4), offsets(5), indices(n);
  std::vector<double> sums(4);
  cluster_sum::call(runner, {ids, {}, halves, counts, {}, sums});
  EXPECT_GT(runner.chunks(), 1);
  EXPECT_THAT(counts, ElementsAre(n / 3, n / 3, n / 3, 0));
  EXPECT_THAT(sums, ElementsAre(n / 6, n / 6, n / 6, 0));

  cluster_group::call(runner, {ids, offsets, indices});
  EXPECT_THAT(offsets, ElementsAre(0, n / 3, 2 * n / 3, n, n));
  EXPECT_EQ(indices[n / 3] % 3, 1U);
}

TEST_F(HostCallsOnGpu, AGridTravelsInWholeLayers) {
  const HexSkew::Params params{
      .n = 99 * 99 * 99, .layout = HexSkew::Layout::grid, .section = {99, 99}};
  std::vector<HexSkew::Point> points;
  for (int i = 0; i < 1'000'000; ++i) {
    const int layer = i / 10'000;
    const int row = i / 100 % 100;
    const auto z = static_cast<float>(layer);
    points.push_back({static_cast<float>(i % 100) + z * z / 256, static_cast<float>(row), z});
  }
  std::vector<float> got(params.n), want(params.n);
  hex_skew::call(runner, {{}, points, {}, got}, params);
  reference::hex_skew({{}, points, {}, want}, params);
  EXPECT_GT(runner.chunks(), 1);
  EXPECT_THAT(got, testing::Pointwise(testing::FloatNear(1e-5F), want));
}

TEST_F(HostCallsOnGpu, PolygonsOverlap) {
  const std::vector<Overlap::Vertex> a{{0, 0}, {2, 0}, {2, 2}, {0, 2}},
      b{{1, 1}, {3, 1}, {3, 3}, {1, 3}};
  std::vector<float> area(1);
  overlap::call(runner, {a, b, area}, 4);
  EXPECT_FLOAT_EQ(area[0], 1);
  std::vector<std::int32_t> corners(1);
  std::vector<Overlap::Vertex> shared(8);
  overlap_polygon::call(runner, {a, b, area, corners, shared}, 4);
  EXPECT_EQ(corners[0], 4);
}

/// A user's own workload, as short as one can be.
struct Duplicate {
  struct Params {
    std::int64_t n = 0;
    bool gives_up = false;
  };
  template <class Space>
  struct Io {
    View<const int, Space> x;
    View<int, Space> y;
  };
};

void duplicate(Duplicate::Io<Device> io, const Duplicate::Params& params,
               Context<Device>& context) {
  if (params.gives_up && context.first() > 0) throw std::runtime_error("it gave up");
  check(
      cudaMemcpyAsync(io.y.data(), io.x.data(), io.x.bytes(), cudaMemcpyDefault, context.stream()),
      "copying");
}

TEST_F(HostCallsOnGpu, AUsersVariantRunsAndItsErrorLeavesTheRunnerUsable) {
  constexpr int n = 5'000'000;
  std::vector<int> x(n), y(n);
  std::iota(x.begin(), x.end(), 0);
  EXPECT_THAT([&] { runner.run<Duplicate>(duplicate, {x, y}, {.n = n, .gives_up = true}); },
              testing::ThrowsMessage<std::runtime_error>("it gave up"));
  const auto on_device = allocate_device(n * sizeof(int));
  const auto astray = View<int, Host>::unchecked(reinterpret_cast<int*>(on_device.get()), n);
  EXPECT_THAT([&] { runner.run<Duplicate>(duplicate, {x, astray}, {.n = n}); },
              is_refused_with("'output' is not host memory"));
  runner.run<Duplicate>(duplicate, {x, y}, {.n = n});
  EXPECT_TRUE(x == y);
}

/// Its output cannot be cut into chunks, so the GPU holds all of it.
struct Table {
  struct Params {
    std::int64_t n = 0;
    View<char, Device>* seen = nullptr;
  };
  template <class Space>
  struct Io {
    View<char, Space> cells;
  };
  static void buffers(auto& io, const Params& params, auto declare) {
    declare("cells", io.cells, whole(params.n));
  }
};

TEST_F(HostCallsOnGpu, ABufferIsFreedOnceItIsOutgrown) {
  const auto buffer_for = [&](std::int64_t bytes) {
    std::vector<char> cells(bytes);
    View<char, Device> seen;
    const auto look = [](Table::Io<Device> io, const Table::Params& params, Context<Device>&) {
      *params.seen = io.cells;
    };
    runner.run<Table>(look, {cells}, {.n = bytes, .seen = &seen});
    return seen;
  };
  for (const std::int64_t unit : {1 << 15, 1 << 20}) {
    const char* const outgrown = buffer_for(128 * unit).data();
    const View<char, Device> larger = buffer_for(130 * unit);
    const bool is_reused = outgrown >= larger.data() && outgrown < larger.data() + larger.size();
    EXPECT_TRUE(is_reused || memory_type(outgrown) == cudaMemoryTypeUnregistered) << unit;
    EXPECT_EQ(buffer_for(129 * unit).data(), larger.data()) << unit;
  }
}

}  // namespace
}  // namespace warpgauge
