#include "warpgauge/measure.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cases/sampling.hpp"
#include "gpu/batch.hpp"
#include "gpu/driver.hpp"
#include "gpu/warm_up.hpp"
#include "validation/case_failure.hpp"
#include "validation/overhang.hpp"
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

/// A busy machine can stretch any one reading, but not shorten it.
double least_of_several(const std::function<double()>& seconds) {
  return std::min({seconds(), seconds(), seconds(), seconds(), seconds()});
}

/// Whether the GPU does anything for `call`, which must return within the head start.
bool starts_gpu_work(GpuTimer& timer, cudaStream_t stream, const std::function<void()>& call,
                     double head_start_seconds) {
  // Even an empty kernel adds several times this to the time between two events.
  constexpr double margin_seconds = 0.5e-6;
  const auto least_time_of = [&](const std::function<void()>& work) {
    return least_of_several([&] {
      return timer.time(stream, false, work, {.head_start_seconds = head_start_seconds}).seconds;
    });
  };
  return least_time_of(call) > least_time_of([] {}) + margin_seconds;
}

/// How long the host spends in the call, on an idle GPU.
double host_seconds(const std::function<void()>& call) {
  return least_of_several([&] {
    drain_device();
    const Stopwatch watch;
    call();
    return watch.seconds();
  });
}

/// A graph holds only the work of its stream. Any other runs during the capture, and never again.
void require_whole_capture(GpuTimer& timer, cudaStream_t stream,
                           const std::function<void()>& queue_work) {
  const auto capture_it = [&] { capture(stream, queue_work); };
  const double head_start_seconds = 1e-3 + 2 * host_seconds(capture_it);
  if (starts_gpu_work(timer, stream, capture_it, head_start_seconds)) {
    throw Unsupported(
        "a graph would miss the work that is launched on another stream than the one given; use "
        "Launch::stream or Launch::single");
  }
}

/// For a driver whose barrier cannot reach every stream.
void require_nothing_left_running(cudaStream_t stream, const std::function<Sample()>& take) try {
  OverhangWatch().check(idle_drain_seconds(stream, false), take, "the stream that it is given");
} catch (const WrongResult& left_running) {
  throw Unsupported(left_running.what());
}

/// The wall clock's time until the call has returned, and the GPU has finished what it started.
Measurement measure_on_host(const std::function<void()>& work, const SamplingLimits& limits) {
  const double idle_drain = is_cuda_started() ? idle_drain_seconds(Stream().get(), false) : 0;
  const auto take = [&] {
    const Stopwatch watch;
    work();
    const double seconds = watch.seconds();
    const double drain = idle_drain > 0 ? drain_device() : 0;
    // Asking an idle GPU takes time too, which is not the work's.
    return Sample{drain > 3 * idle_drain ? seconds + drain : seconds};
  };
  return measure_with(take, limits, 0);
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
  const bool covers_all_streams = timer.cover_all_streams().reaches_all_streams();
  drain_device();  // The caller may have prepared the input on another stream.
  const auto time_one_call = [&] {
    return timer.time(stream, options.cold_cache, [&] { queue_work(stream); });
  };
  if (!covers_all_streams) require_nothing_left_running(stream, time_one_call);
  if (options.launch == Launch::single) {
    return measure_with(time_one_call, options.limits, timer.peak_clock_hertz());
  }
  // These first calls also load the code, which a capture does not allow.
  const BatchSize size{.lead_in = 2, .timed = calls_to_time(options.launch, time_one_call)};
  if (options.launch == Launch::graph)
    require_whole_capture(timer, stream, [&] { queue_work(stream); });
  Batch batch(timer, stream, options.launch, size, [&](int /*call*/) { queue_work(stream); });
  return measure_with([&] { return batch.time(options.cold_cache); }, options.limits,
                      timer.peak_clock_hertz());
}

Measurement measure(const std::function<void()>& work, const MeasureOptions& options) {
  work();  // This may be the call that starts CUDA.
  // The GPU's delay before each sample hides a launch, but it would hide longer host code too.
  constexpr double longest_launch_seconds = 50e-6;
  if (is_cuda_started() && host_seconds(work) < longest_launch_seconds) {
    GpuTimer timer(gpu_traits(), false);
    timer.cover_all_streams();
    if (starts_gpu_work(timer, Stream().get(), work, 1e-3)) {
      return measure([&](cudaStream_t /*stream*/) { work(); }, options);
    }
  }
  return measure_on_host(work, options.limits);
}

}  // namespace warpgauge
