#include "warpgauge/measure.hpp"

#include <fmt/format.h>

#include "cases/sampling.hpp"
#include "gpu/batch.hpp"
#include "gpu/warm_up.hpp"
#include "warpgauge/bench/stopwatch.hpp"
#include "warpgauge/core/statistics.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge {
namespace {

using namespace bench;

Measurement measure_with(const std::function<Sample()>& take, const SamplingLimits& limits,
                         double peak_hertz) {
  warm_up(take, peak_hertz);
  Measurement result;
  std::vector<double>& seconds = result.samples_seconds;
  std::size_t host_bound = 0;
  const auto take_several = [&](std::size_t /*index*/, std::int64_t count, bool /*is_last*/) {
    for (std::int64_t i = 0; i < count; ++i) {
      const Sample sample = take();
      seconds.push_back(sample.seconds);
      result.calls_per_sample = sample.calls;
      if (sample.host_bound && sample.calls > 1) ++host_bound;
    }
    return std::vector(seconds.end() - count, seconds.end());
  };
  sample_in_turns(1, take_several, limits);
  result.median_seconds = core::median(seconds);
  result.spread = core::spread(seconds);
  result.host_bound = 2 * host_bound > seconds.size();
  return result;
}

}  // namespace

std::string Measurement::text() const {
  return fmt::format("{}, spread {}, {} samples{} (unvalidated)",
                     core::format_seconds(median_seconds), core::format_share(spread),
                     samples_seconds.size(), host_bound ? ", bound by the host" : "");
}

Measurement measure(const std::function<void(cudaStream_t)>& queue_work,
                    const MeasureOptions& options) {
  const Stream own_stream;
  cudaStream_t stream = options.stream != nullptr ? options.stream : own_stream.get();
  GpuTimer timer(gpu_traits(), false);
  drain_device();  // The caller may have prepared the input on another stream.
  const auto time_one_call = [&] {
    return timer.time(stream, options.cold_cache, [&] { queue_work(stream); });
  };
  if (options.launch == Launch::single) {
    return measure_with(time_one_call, options.limits, timer.peak_clock_hertz());
  }
  // These first calls also load the code, which a capture does not allow.
  const BatchSize size{.lead_in = 2, .timed = calls_to_time(options.launch, time_one_call)};
  Batch batch(timer, stream, options.launch, size, [&](int /*call*/) { queue_work(stream); });
  return measure_with([&] { return batch.time(options.cold_cache); }, options.limits,
                      timer.peak_clock_hertz());
}

Measurement measure(const std::function<void()>& work, const MeasureOptions& options) {
  const auto take = [&] {
    const Stopwatch watch;
    work();
    return Sample{watch.seconds()};
  };
  return measure_with(take, options.limits, 0);
}

}  // namespace warpgauge
