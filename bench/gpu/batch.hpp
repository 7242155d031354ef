#pragma once

#include <functional>
#include <optional>

#include "gpu/gpu_timer.hpp"
#include "gpu/graph.hpp"
#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {

/// The longest that the GPU spins while the host queues a sample.
inline constexpr double longest_head_start_seconds = 0.02;

/// How many calls make one sample.
struct BatchSize {
  /// Calls before the start event. They leave the cache as each later call leaves it for the next.
  int lead_in = 0;
  int timed = 1;
};

/// The most calls that are timed in one batch, and the most that lead in.
int most_calls(Launch launch);

/// Enough timed calls that the events cost well under 1% of their time.
int calls_to_time(Launch launch, const std::function<Sample()>& time_one_call);

/// Many calls between two events, queued back to back or replayed from a graph.
class Batch {
 public:
  /// Queues the call of that number, which counts from 0 through the lead-in and the timed calls.
  using QueueCall = std::function<void(int call)>;

  Batch(GpuTimer& timer, cudaStream_t stream, Launch launch, BatchSize size, QueueCall queue_call,
        const CaptureScope& scope = {});

  /// Runs the batch, and gives the time of one call.
  Sample time(bool cold);
  BatchSize size() const { return size_; }

 private:
  void queue_calls(int first, int count) const;
  void queue_part(const std::optional<Graph>& graph, int first, int count) const;

  GpuTimer* timer_;
  cudaStream_t stream_;
  BatchSize size_;
  QueueCall queue_call_;
  std::optional<Graph> lead_in_graph_;
  std::optional<Graph> timed_graph_;
  std::optional<double> head_start_seconds_;  // known after the first run
};

}  // namespace warpgauge::bench
