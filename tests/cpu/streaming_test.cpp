#include "cpu/streaming.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "warpgauge/kernels/cpu.hpp"

namespace warpgauge {
namespace {

TEST(StreamingWriter, CopiesAnyLengthToAnyAddressAndTouchesNothingElse) {
  std::vector<std::uint8_t> source(200);
  std::iota(source.begin(), source.end(), 1);
  for (int start = 0; start < 32; ++start) {
    for (int bytes = 0; bytes < 100; ++bytes) {
      std::vector<std::uint8_t> got(source.size());
      std::vector<std::uint8_t> want(source.size());
      cpu::StreamingWriter().copy(&got[start], &source[3], bytes);
      std::copy_n(&source[3], bytes, &want[start]);
      ASSERT_EQ(got, want) << bytes << " bytes from " << start;
    }
  }
}

// The whole ring is large enough to be streamed, and each of its halves is not.
TEST(StreamedRing, HasTheBitsOfItsHalvesWhereverItsArraysStart) {
  constexpr std::int64_t n = 5'000'003;
  constexpr std::int64_t margin = 16;
  Arena arena(allocate_host);
  const auto ring_in = [&](const std::vector<Range>& chunks, int x_start, int y_start) {
    std::vector<float> both(2 * (n + margin), 9);
    const View<float, Host> all(both);
    for (const Range chunk : chunks) {
      Context<Host> context(chunk, arena);
      ring::tuned_on_cpu({all.subview(x_start + chunk.first, chunk.count),
                          all.subview(n + margin + y_start + chunk.first, chunk.count)},
                         {.n = n + 100}, context);
    }
    return both;
  };
  for (const auto& [x_start, y_start] : {std::pair{0, 0}, {1, 6}, {12, 9}, {15, 15}}) {
    const std::vector<float> whole = ring_in({{0, n}}, x_start, y_start);
    const std::vector<float> halves = ring_in({{0, n / 2}, {n / 2, n - n / 2}}, x_start, y_start);
    EXPECT_TRUE(whole == halves) << x_start << " and " << y_start;
  }
}

}  // namespace
}  // namespace warpgauge
