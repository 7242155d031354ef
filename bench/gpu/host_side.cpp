#include "gpu/host_side.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "gpu/gpu_timer.hpp"
#include "gpu/probes.hpp"
#include "gpu/stopwatch.hpp"

namespace warpgauge::bench {
namespace {

// A busy host can stretch any one try, but not shorten it.
constexpr int tries = 3;
// A second call that takes this long is not worth a third.
constexpr double long_seconds = 0.05;

bool is_pending(cudaError_t state) {
  if (state != cudaErrorNotReady) check(state, "asking whether the GPU is busy");
  return state == cudaErrorNotReady;
}

/// Whether work that takes `seconds` alone never ends before a longer spin on `busy` does.
/// `outruns_spin` does the work, and says whether the spin is still going.
bool is_held_up(cudaStream_t busy, double seconds, const std::function<void()>& prepare,
                const std::function<bool()>& outruns_spin) {
  for (int attempt = 1; attempt <= tries; ++attempt) {
    prepare();
    queue_spin(attempt * (300e-6 + 2 * seconds), nullptr, busy);
    const bool was_sooner = outruns_spin();
    drain_device();
    if (was_sooner) return false;
  }
  return true;
}

}  // namespace

HostCost measure_host_cost(const RepeatableCall& call) {
  double least = HUGE_VAL;
  for (int attempt = 1; attempt <= tries; ++attempt) {
    call.prepare();
    const Stopwatch watch;
    call.queue();
    least = std::min(least, watch.seconds());
    drain_device();
    if (attempt > 1 && watch.seconds() > long_seconds) break;
  }
  if (least > long_seconds) return {least};
  const Event after_spin(cudaEventDisableTiming);
  const auto returns_during_spin = [&] {
    after_spin.record(call.stream);
    after_spin.hold(cudaStreamLegacy);  // A plain cudaMemcpy waits there.
    call.queue();
    return is_pending(cudaEventQuery(after_spin.get()));
  };
  return {least, is_held_up(call.stream, least, call.prepare, returns_during_spin)};
}

bool uses_default_stream(const RepeatableCall& call, double seconds) {
  // Work on the default stream waits for a stream like this one, and no other work does.
  cudaStream_t blocking = nullptr;
  check(cudaStreamCreate(&blocking), "creating a stream");
  const std::shared_ptr<CUstream_st> owner(blocking, cudaStreamDestroy);
  return is_held_up(blocking, seconds, call.prepare, [&] {
    call.queue();
    check(cudaStreamSynchronize(call.stream), "waiting for a stream");
    return is_pending(cudaStreamQuery(blocking));
  });
}

void require_asynchronous_launches() {
  const Stream stream;
  const auto is_spinning = [&] { return is_pending(cudaStreamQuery(stream.get())); };
  // A refusal must not rest on a few moments in which the host was busy.
  for (const double seconds : {0.0, 0.01}) {
    if (!is_held_up(stream.get(), seconds, [] {}, is_spinning)) return;
  }
  throw MachineError(
      "every launch waits for its kernel, as under CUDA_LAUNCH_BLOCKING=1, so times would be the "
      "host's. Unset that variable to time kernels; `verify` works with it");
}

}  // namespace warpgauge::bench
