// `measure` gives the time of all the work that its lambda starts, or refuses.

#include "warpgauge/measure.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include <gmock/gmock.h>

#include "gpu/probes.hpp"
#include "support/harness.hpp"

namespace warpgauge {
namespace {

using bench::Launch;
using testing::HasSubstr;

TEST(Measure, TimesHostCodeAndSaysThatItIsUnvalidated) {
  int calls = 0;
  const Measurement time = measure([&] { ++calls; }, {.limits = {.fixed_samples = 9}});
  EXPECT_EQ(time.samples_seconds.size(), 9U);
  EXPECT_GT(calls, 9);  // It warms up first.
  std::vector<double> sorted = time.samples_seconds;
  std::ranges::sort(sorted);
  EXPECT_EQ(time.median_seconds, sorted[4]);
  EXPECT_THAT(time.text(), HasSubstr("9 samples (unvalidated)"));
}

TEST(Measure, QueuesTheWorkOnTheCallersStream) {
  SKIP_WITHOUT_GPU();
  const Stream mine;
  const auto memory = allocate_device(1 << 20);
  const auto clear_memory = [&](cudaStream_t stream) {
    EXPECT_EQ(stream, mine.get());
    check(cudaMemsetAsync(memory.get(), 0, 1 << 20, stream), "clearing");
  };
  EXPECT_GT(measure(clear_memory, {.stream = mine.get()}).median_seconds, 0);
}

/// The kernel waits for the GPU's own clock, so on any machine a true time is at least this long.
constexpr double kernel_seconds = 500e-6;

class MeasureAnyStream : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_GPU();
    side_.emplace();
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "asking for the driver's version");
    if (GetParam() == "non_blocking" && driver < 12050) GTEST_SKIP() << "needs CUDA 12.5's driver";
  }

  void launch() const {
    cudaStream_t stream = side_->get();
    if (GetParam() == "legacy") stream = cudaStreamLegacy;
    if (GetParam() == "per_thread") stream = cudaStreamPerThread;
    bench::queue_spin(kernel_seconds, nullptr, stream);
  }

  static double least_seconds(const auto& work, Launch launch = Launch::single) {
    return std::ranges::min(
        measure(work, {.limits = {.fixed_samples = 5}, .launch = launch}).samples_seconds);
  }

 private:
  std::optional<Stream> side_;
};

TEST_P(MeasureAnyStream, CountsWorkThatIgnoresTheGivenStream) {
  for (const Launch mode : {Launch::single, Launch::stream, Launch::automatic}) {
    EXPECT_GE(least_seconds([&](cudaStream_t) { launch(); }, mode), 0.99 * kernel_seconds);
  }
}

TEST_P(MeasureAnyStream, CountsTheWorkOfALambdaWithNoParameter) {
  EXPECT_GE(least_seconds([&] { launch(); }), 0.99 * kernel_seconds);
  const auto after_host_code = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    launch();
  };
  EXPECT_GE(least_seconds(after_host_code), 1e-3 + 0.99 * kernel_seconds);
}

TEST_P(MeasureAnyStream, RefusesAGraphThatWouldMissWork) {
  const auto own = [](cudaStream_t stream) { bench::queue_spin(kernel_seconds, nullptr, stream); };
  const auto partly_elsewhere = [&](cudaStream_t stream) {
    own(stream);
    launch();
  };
  EXPECT_GE(least_seconds(own, Launch::graph), 0.99 * kernel_seconds);
  EXPECT_EQ(measure(own).launch, Launch::graph);
  EXPECT_NE(measure(partly_elsewhere).launch, Launch::graph);
  EXPECT_THROW(least_seconds(partly_elsewhere, Launch::graph), Unsupported);
  EXPECT_THROW(least_seconds([&] { launch(); }, Launch::graph), Unsupported);
}

INSTANTIATE_TEST_SUITE_P(, MeasureAnyStream,
                         testing::Values("legacy", "per_thread", "non_blocking"));

}  // namespace
}  // namespace warpgauge
