#include "warpgauge/internal/staging.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <gtest/gtest.h>

#include "support/harness.hpp"

namespace warpgauge::pipelining {
namespace {

TEST(StagingRing, CarriesSeveralCopiesThatEachTakeManySlotsOrNone) {
  SKIP_WITHOUT_GPU();
  constexpr std::int64_t bytes = 40'000;
  std::vector<std::byte> sent(bytes);
  for (std::int64_t i = 0; i < bytes; ++i) sent[i] = static_cast<std::byte>(1 + i % 251);
  const auto on_device = allocate_device(bytes);
  const Stream stream;
  StagingRing ring(1001);
  ring.upload({on_device.get(), sent.data(), bytes}, stream.get());

  std::vector<std::byte> got(bytes);
  std::vector<std::byte> want(bytes);
  std::vector<Copy> copies;
  for (const Range part : {Range{3, 10'000}, {11'000, 0}, {12'001, 7}, {20'000, 19'019}}) {
    copies.push_back({&got[part.first], on_device.get() + part.first, part.count});
    std::copy_n(&sent[part.first], part.count, &want[part.first]);
  }
  ring.download_all(copies, stream.get());
  EXPECT_TRUE(got == want);
}

}  // namespace
}  // namespace warpgauge::pipelining
