#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

#include "gpu/stream_barrier.hpp"
#include "warpgauge/core/results.hpp"
#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::bench {

struct Sample {
  double seconds = 0;
  double clock_hertz = 0;
  std::optional<core::Phases> phases{};
  double cpu_seconds = 0;         // of the calling thread
  int calls = 1;                  // `seconds` is the time of one of them
  double queueing_seconds = 0;    // how long the host took to queue the work
  bool host_bound = false;        // the GPU had to wait for the host
  bool repeats_in_place = false;  // each call worked on its predecessor's output
};

/// What comes before the start event, beside the flush.
struct Prelude {
  double head_start_seconds = 0;  // for work that takes the host long to queue
  std::function<void()> queue_before{};
};

/// Waits for the whole device, and returns how long that took.
double drain_device();

/// What `drain_device` costs on this host when the GPU is idle already.
double idle_drain_seconds(cudaStream_t stream);

/// Times work on a stream with events, the same way for every variant.
class GpuTimer {
 public:
  /// With `bare`, it queues no kernels of its own: for profilers and sanitizers.
  GpuTimer(const GpuTraits& gpu, bool bare);

  /// Makes each time cover the work on other streams too, for code that may launch anywhere.
  const StreamBarrier& cover_all_streams() { return barrier_.emplace(); }

  Sample time(cudaStream_t stream, bool cold, const std::function<void()>& queue_work,
              const Prelude& prelude = {});

  /// Evicts everything from L2.
  void queue_flush(cudaStream_t stream);

  /// Waits until nothing else takes the memory's bandwidth. The driver clears freed memory in the
  /// background, for about 2 ms a gigabyte on an H100, and a kernel then takes a fifth longer.
  void await_quiet_memory();

  /// The highest that any sample has seen. The rate that the driver reports may be a typical one,
  /// so it serves only as a lower bound.
  double peak_clock_hertz() const { return peak_clock_hertz_; }

 private:
  void queue_flush_read(cudaStream_t stream);

  GpuTraits gpu_;
  bool bare_;
  bool has_persisting_lines_;
  double peak_clock_hertz_;
  double latest_clock_hertz_ = 0;
  double quiet_read_seconds_ = HUGE_VAL;  // what `await_quiet_memory` has seen at best
  Event start_;
  Event stop_;
  std::optional<StreamBarrier> barrier_;
  std::shared_ptr<std::byte> flush_buffer_;
  std::shared_ptr<std::byte> clock_;  // a double that the GPU writes and the host reads
};

}  // namespace warpgauge::bench
