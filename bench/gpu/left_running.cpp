#include "gpu/left_running.hpp"

#include <algorithm>
#include <array>

#include "gpu/gpu_timer.hpp"
#include "gpu/probes.hpp"
#include "gpu/stopwatch.hpp"
#include "gpu/stream_barrier.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::bench {
namespace {

/// The time on the GPU from the end of the call's stream to the end of every stream.
double seconds_to_join(const RepeatableCall& call, double head_start_seconds) {
  const StreamBarrier all_streams;
  const Event own_end;
  const Event last_end;
  call.prepare();
  const Stopwatch watch;
  queue_spin(head_start_seconds, nullptr, call.stream);
  call.queue();
  const double before_joining = watch.seconds();
  own_end.record(call.stream);
  all_streams.queue(call.stream);
  last_end.record(call.stream);
  const double after_joining = watch.seconds();
  last_end.synchronize();
  const double until_joined = watch.seconds();
  const double drain = drain_device();
  // Once the head start is used up, the events time the host too.
  const double of_host = after_joining > head_start_seconds ? after_joining - before_joining : 0;
  const double on_gpu = std::max(0.0, last_end.seconds_since(own_end) - of_host);
  if (all_streams.reaches_all_streams()) return on_gpu;
  // Only the host's wait tells of the other streams. It varies, and more so after a long call.
  const double drain_noise = 10 * idle_drain_seconds(call.stream) + 0.005 * until_joined;
  return std::max(on_gpu, drain - drain_noise);
}

}  // namespace

double seconds_left_running(const RepeatableCall& call, double head_start_seconds) {
  constexpr double margin_seconds = 10e-6;
  constexpr int most_calls = 10;
  double least = seconds_to_join(call, head_start_seconds);
  if (least <= margin_seconds) return 0;
  // What joining the streams costs varies on a shared GPU, so it is measured after the same wait.
  const Stream idle;
  const auto joining = [&] { return seconds_to_join({idle.get(), [] {}}, head_start_seconds); };
  const double noise = core::median(std::array{joining(), joining(), joining()}) + margin_seconds;
  // The least of several calls is judged, because another process can stretch any one.
  for (int calls = 1; calls < most_calls && least > noise; ++calls) {
    least = std::min(least, seconds_to_join(call, head_start_seconds));
  }
  return least > noise ? least : 0;
}

}  // namespace warpgauge::bench
