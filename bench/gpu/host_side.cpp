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
// A call that keeps the host for this long is not worth any more tries.
constexpr double long_seconds = 0.05;

/// Whether `work`, which takes `seconds` alone, never ends before a longer spin on `busy` does.
bool is_held_up(cudaStream_t busy, double seconds, const std::function<void()>& prepare,
                const std::function<void()>& work) {
  for (int attempt = 1; attempt <= tries; ++attempt) {
    prepare();
    const double spin_seconds = attempt * (300e-6 + 2 * seconds);
    const Stopwatch watch;
    queue_spin(spin_seconds, nullptr, busy);
    work();
    const bool was_sooner = watch.seconds() < spin_seconds;
    drain_device();
    if (was_sooner) return false;
  }
  return true;
}

}  // namespace

HostCost measure_host_cost(const RepeatableCall& call) {
  double least = HUGE_VAL;
  for (int attempt = 0; attempt < tries; ++attempt) {
    call.prepare();
    const Stopwatch watch;
    call.queue();
    least = std::min(least, watch.seconds());
    drain_device();
    if (least > long_seconds) return {least};
  }
  const Event after_spin(cudaEventDisableTiming);
  const auto behind_spin = [&] {
    after_spin.record(call.stream);
    after_spin.hold(cudaStreamLegacy);  // A plain cudaMemcpy waits there.
    call.queue();
  };
  return {least, is_held_up(call.stream, least, call.prepare, behind_spin)};
}

bool uses_default_stream(const RepeatableCall& call, double seconds) {
  // Work on the default stream waits for a stream like this one, and no other work does.
  cudaStream_t blocking = nullptr;
  check(cudaStreamCreate(&blocking), "creating a stream");
  const std::shared_ptr<CUstream_st> owner(blocking, cudaStreamDestroy);
  return is_held_up(blocking, seconds, call.prepare, [&] {
    call.queue();
    check(cudaStreamSynchronize(call.stream), "waiting for a stream");
  });
}

void require_asynchronous_launches() {
  constexpr double patience_seconds = 500e-6;
  const Stream stream;
  queue_empty_kernel(stream.get());  // The first launch loads the code.
  if (!is_held_up(stream.get(), patience_seconds, [] {}, [] {})) return;
  throw MachineError(
      "every launch waits for its kernel, as under CUDA_LAUNCH_BLOCKING=1, so times would be the "
      "host's. Unset that variable to time kernels; `verify` works with it");
}

}  // namespace warpgauge::bench
