#include "gpu/gpu_timer.hpp"

#include <algorithm>
#include <array>

#include "gpu/memory_system.hpp"
#include "gpu/probes.hpp"
#include "gpu/stopwatch.hpp"
#include "warpgauge/core/statistics.hpp"
#include "warpgauge/kernels/current_device.hpp"

namespace warpgauge::bench {
namespace {

// The host queues the work while the GPU spins, so launch latency stays out of the time. A gate
// that waited for the host would deadlock when a variant synchronises, as Thrust does.
constexpr double delay_seconds = 100e-6;

}  // namespace

double drain_device() {
  const Stopwatch watch;
  check(cudaDeviceSynchronize(), "waiting for the GPU");
  const double seconds = watch.seconds();
  check(cudaGetLastError(), "launching a kernel");  // from a <<<...>>> that nobody checked
  return seconds;
}

double idle_drain_seconds(cudaStream_t stream) {
  std::array<double, 5> seconds{};
  for (double& each : seconds) {
    queue_empty_kernel(stream);
    check(cudaStreamSynchronize(stream), "waiting for a stream");
    each = drain_device();
  }
  return core::median(seconds);
}

GpuTimer::GpuTimer(const GpuTraits& gpu, bool bare)
    : gpu_(gpu),
      bare_(bare),
      has_persisting_lines_(device_attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0),
      peak_clock_hertz_(1e3 * device_attribute(cudaDevAttrClockRate)) {}

void GpuTimer::queue_flush_read(cudaStream_t stream) {
  const std::int64_t bytes = 2 * gpu_.l2_bytes;
  if (!flush_buffer_) {
    flush_buffer_ = allocate_device(bytes);
    MemorySystem::fill(Memory::device, flush_buffer_.get(), bytes, 0);
  }
  queue_read(flush_buffer_.get(), bytes, gpu_, stream);
}

void GpuTimer::queue_flush(cudaStream_t stream) {
  if (bare_) return;
  // Reading cannot evict the lines that a variant has made persisting.
  if (has_persisting_lines_) check(cudaCtxResetPersistingL2Cache(), "resetting persisting lines");
  queue_flush_read(stream);
}

void GpuTimer::await_quiet_memory() {
  constexpr double tolerance = 1.05;
  constexpr double patience_seconds = 0.2;  // enough to clear a whole card
  if (bare_) return;
  const auto read_seconds = [this] {
    queue_flush(nullptr);  // Each timed read then meets the same cache.
    queue_flush_read(nullptr);
    start_.record(nullptr);
    queue_flush_read(nullptr);
    queue_flush_read(nullptr);
    stop_.record(nullptr);
    stop_.synchronize();
    return stop_.seconds_since(start_);
  };
  const Stopwatch watch;
  double seconds = read_seconds();
  while (seconds > tolerance * quiet_read_seconds_ && watch.seconds() < patience_seconds) {
    seconds = read_seconds();
  }
  // What outlasts the wait, such as another process, is here to stay.
  const bool has_given_up = seconds > tolerance * quiet_read_seconds_;
  quiet_read_seconds_ = has_given_up ? seconds : std::min(seconds, quiet_read_seconds_);
}

Sample GpuTimer::time(cudaStream_t stream, bool cold, const std::function<void()>& queue_work,
                      const Prelude& prelude) {
  if (!clock_) clock_ = allocate_pinned(sizeof(double));
  auto* hertz = reinterpret_cast<double*>(clock_.get());
  *hertz = 0;
  if (cold) queue_flush(stream);
  if (!bare_) queue_spin(std::max(delay_seconds, prelude.head_start_seconds), hertz, stream);
  const Stopwatch watch;
  if (prelude.queue_before) prelude.queue_before();
  const auto join_streams = [&] {
    if (barrier_) barrier_->queue(stream);
  };
  join_streams();
  start_.record(stream);
  join_streams();
  queue_work();
  join_streams();
  const double queueing = watch.seconds();
  stop_.record(stream);
  stop_.synchronize();
  const double waiting = watch.seconds() - queueing;
  drain_device();
  // Two readings in a row must reach a rate, so that one outlier does not set the peak.
  peak_clock_hertz_ = std::max(peak_clock_hertz_, std::min(*hertz, latest_clock_hertz_));
  latest_clock_hertz_ = *hertz;
  const double seconds = stop_.seconds_since(start_);
  return {.seconds = seconds,
          .clock_hertz = *hertz,
          .queueing_seconds = queueing,
          .host_bound = waiting < 0.1 * seconds};
}

}  // namespace warpgauge::bench
