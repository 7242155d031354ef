#include "warpgauge/measure.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "gpu/batch.hpp"
#include "gpu/driver.hpp"
#include "gpu/left_running.hpp"
#include "gpu/stopwatch.hpp"
#include "trial/open_trials.hpp"
#include "trial/sampling.hpp"
#include "warpgauge/core/statistics.hpp"
#include "warpgauge/core/units.hpp"
#include "warpgauge/kernels/current_device.hpp"

namespace warpgauge {
namespace {

using namespace bench;

/// Code whose answer nobody knows, so that nothing is checked.
class Unchecked final : public Subject {
 public:
  explicit Unchecked(std::function<Sample()> take) : take_(std::move(take)) {}
  Sample sample(bool /*checked*/) override { return take_(); }
  void finish() override {}
  void describe(core::Row& /*row*/) const override {}

 private:
  std::function<Sample()> take_;
};

Measurement measure_with(Session& session, std::function<Sample()> take,
                         const SamplingLimits& limits) {
  Trial trial(session, {.id = {.workload = "measure", .variant = {}, .path = {}}},
              std::make_unique<Unchecked>(std::move(take)));
  trial.warm_up();
  const auto take_several = [&](std::size_t /*index*/, std::int64_t count, bool /*checked*/) {
    return trial.keep(0, sample_directly(trial, {.samples = count}));
  };
  sample_in_turns(1, take_several, limits);
  const core::Row row = trial.finish().front();
  const auto calls = static_cast<int>(row.calls_per_sample);
  return {.median_seconds = core::median(row.samples_seconds),
          .spread = core::spread(row.samples_seconds),
          .samples_seconds = row.samples_seconds,
          .calls_per_sample = calls,
          .host_bound = calls > 1 && std::ranges::count(row.flags, "host-bound") > 0};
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
bool is_captured_whole(GpuTimer& timer, const RepeatableCall& call) {
  const auto capture_it = [&] { capture(call.stream, call.queue); };
  const double head_start_seconds = 1e-3 + 2 * host_seconds(capture_it);
  return !starts_gpu_work(timer, call.stream, capture_it, head_start_seconds);
}

/// The batches of one piece of work.
class Batches {
 public:
  /// Its first calls also load the code, which a capture does not allow.
  Batches(GpuTimer& timer, const RepeatableCall& call)
      : timer_(timer),
        call_(call),
        seconds_(typical_seconds([&] { return timer.time(call.stream, false, call.queue); })),
        host_(measure_host_cost(call)) {}

  Batch launched_as(Launch launch) const {
    Batch batch = sized_for(launch);
    if (launch != Launch::graph) return batch;
    if (!is_captured_whole(timer_, call_)) {
      throw Unsupported(
          "a graph would miss the work that is launched on another stream than the one given; use "
          "Launch::stream or Launch::single");
    }
    batch.capture(call_.stream);
    return batch;
  }

  /// Nothing where single calls are truer.
  std::optional<Batch> truest(bool cold) const {
    if (needs_no_batch(seconds_, host_)) return std::nullopt;
    std::optional<Batch> batch = sound_graph();
    if (!batch) batch = launched_as(Launch::stream);
    if (!cold) return batch;
    const auto cold_seconds = [](Batch& calls) {
      return typical_seconds([&] { return calls.time(true); });
    };
    Batch single = of_size({});
    Batch primed = of_size({.lead_in = 1});
    const CacheEffect effect{cold_seconds(single), cold_seconds(primed), cold_seconds(*batch)};
    return effect.flatters_batch() ? std::nullopt : batch;
  }

 private:
  Batch of_size(BatchSize size) const {
    return {timer_, call_.stream, size, [this](int /*call*/) { call_.queue(); }};
  }

  Batch sized_for(Launch launch) const {
    return of_size({.lead_in = 2, .timed = calls_to_time(launch, seconds_, host_)});
  }

  std::optional<Batch> sound_graph() const try {
    if (host_.waits || uses_default_stream(call_, seconds_ + host_.seconds)) return std::nullopt;
    Batch batch = sized_for(Launch::graph);
    batch.capture(call_.stream);
    if (batch.counts_on_host()) {
      batch.time(false);  // The host has counted these calls, so the GPU must make them, once.
      return std::nullopt;
    }
    const bool is_sound = batch.is_self_contained() && is_captured_whole(timer_, call_);
    return is_sound ? std::optional(batch) : std::nullopt;
  } catch (const Unsupported&) {
    return std::nullopt;
  }

  GpuTimer& timer_;
  const RepeatableCall& call_;
  double seconds_;
  HostCost host_;
};

/// For a driver whose barrier cannot reach every stream.
void require_nothing_beyond(const StreamBarrier& barrier, const RepeatableCall& call) {
  const auto queue_and_join = [&] {
    call.queue();
    barrier.queue(call.stream);
  };
  const double seconds = seconds_left_running({call.stream, queue_and_join}, 0);
  if (seconds == 0) return;
  throw Unsupported(
      fmt::format("it works on another stream: the GPU went on for {} after its own was done. "
                  "Queue all work on the stream that it is given, or join it with an event",
                  core::format_seconds(seconds)));
}

/// The wall clock's time until the call has returned, and the GPU has finished what it started.
Measurement measure_on_host(const std::function<void()>& work, const SamplingLimits& limits) {
  const double idle_drain = is_cuda_started() ? idle_drain_seconds(Stream().get()) : 0;
  const auto take = [&] {
    const Stopwatch watch;
    work();
    const double seconds = watch.seconds();
    const double drain = idle_drain > 0 ? drain_device() : 0;
    // Asking an idle GPU takes time too, which is not the work's.
    return Sample{drain > 3 * idle_drain ? seconds + drain : seconds};
  };
  Session session({.wants_gpu = false});
  return measure_with(session, take, limits);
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
  Session session({.device = current_device()});
  GpuTimer& timer = session.timer();
  const StreamBarrier& barrier = timer.cover_all_streams();
  require_asynchronous_launches();
  drain_device();  // The caller may have prepared the input on another stream.
  const RepeatableCall call{stream, [&] { queue_work(stream); }};
  const auto time_one_call = [&] { return timer.time(stream, options.cold_cache, call.queue); };
  if (!barrier.reaches_all_streams()) require_nothing_beyond(barrier, call);
  if (options.launch == Launch::single) {
    return measure_with(session, time_one_call, options.limits);
  }
  const Batches batches(timer, call);
  std::optional<Batch> batch = options.launch == Launch::automatic
                                   ? batches.truest(options.cold_cache)
                                   : batches.launched_as(options.launch);
  if (!batch) return measure_with(session, time_one_call, options.limits);
  Measurement found =
      measure_with(session, [&] { return batch->time(options.cold_cache); }, options.limits);
  found.launch = batch->launch();
  return found;
}

Measurement measure(const std::function<void()>& work, const MeasureOptions& options) {
  work();  // This may be the call that starts CUDA.
  if (is_cuda_started()) require_asynchronous_launches();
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
