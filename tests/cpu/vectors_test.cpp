// What the CPU forms share. tests/cli verifies each form with each width of vector.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "warpgauge/kernels/cpu.hpp"

namespace warpgauge {
namespace {

class VectorBits : public testing::Test {
 protected:
  static void cap(const char* bits) { setenv("WARPGAUGE_VECTOR_BITS", bits, 1); }
  void SetUp() override { cap(""); }
  void TearDown() override { cap(""); }
};

TEST_F(VectorBits, TheEnvironmentLowersThemAndNeverRaisesThem) {
  const int widest = cpu_vector_bits();
  for (const int bits : {128, 256, 512}) {
    cap(std::to_string(bits).c_str());
    EXPECT_EQ(cpu_vector_bits(), std::min(bits, widest));
  }
}

TEST_F(VectorBits, AnUnknownWidthIsRefused) {
  cap("avx2");
  EXPECT_THAT(cpu_vector_bits, testing::ThrowsMessage<UsageError>(testing::HasSubstr(
                                   "WARPGAUGE_VECTOR_BITS must be 128, 256 or 512, not 'avx2'")));
}

TEST_F(VectorBits, AChunkOfARingHasTheBitsOfTheWholeAtEveryWidth) {
  constexpr std::int64_t n = 1001;
  Arena arena(allocate_host);
  const auto x_from = [&](std::int64_t first) {
    std::vector<float> x(n - first);
    std::vector<float> y(n - first);
    Context<Host> context({first, n - first}, arena);
    ring::tuned_on_cpu({x, y}, {.n = n}, context);
    return x;
  };
  const std::vector<float> whole = x_from(0);
  for (const char* bits : {"128", "256", "512"}) {
    cap(bits);
    EXPECT_EQ(x_from(333), std::vector(whole.begin() + 333, whole.end())) << bits;
  }
}

}  // namespace
}  // namespace warpgauge
