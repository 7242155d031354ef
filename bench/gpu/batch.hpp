#pragma once

#include <functional>
#include <optional>

#include "gpu/gpu_timer.hpp"
#include "gpu/graph.hpp"
#include "gpu/host_side.hpp"
#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {

/// The longest that the GPU spins while the host queues a sample.
inline constexpr double longest_head_start_seconds = 0.02;

/// How many calls make one sample.
struct BatchSize {
  /// Calls before the start event. They leave the cache as each later call leaves it for the next.
  int lead_in = 0;
  int timed = 1;

  int calls() const { return lead_in + timed; }
};

/// The most calls that are timed in one batch, and the most that lead in.
int most_calls(Launch launch);

/// Enough timed calls that the events cost well under 1% of their time, unless the host would take
/// long to queue so many. `seconds` is the time of a single call.
int calls_to_time(Launch launch, double seconds, const HostCost& host);

/// Whether a single call of that length gives the time of a batch, to within about 2%.
bool needs_no_batch(double seconds, const HostCost& host);

/// The times of one call that tell how much it gains from what the call before it left in L2.
struct CacheEffect {
  double cold = 0;      // a single call after a flush
  double primed = 0;    // the same, with one more call between the flush and it
  double in_batch = 0;  // one call of a batch

  /// Whether that gain distorts a batch more than the events distort a single call.
  bool flatters_batch() const;
};

/// The median of a few samples, for a decision.
double typical_seconds(const std::function<Sample()>& take);

/// Many calls between two events, queued back to back or replayed from a graph.
class Batch {
 public:
  /// Queues the call of that number, which counts from 0 through the lead-in and the timed calls.
  using QueueCall = std::function<void(int call)>;

  Batch(GpuTimer& timer, cudaStream_t stream, BatchSize size, QueueCall queue_call);

  /// From now on the calls are replayed. While they are captured, they go to `stream`.
  void capture(cudaStream_t stream, const CaptureScope& scope = {});
  /// See Graph.
  bool is_self_contained() const { return timed_graph_ && timed_graph_->is_self_contained(); }
  /// Whether the captured calls pass their kernels a count that the host keeps. A second replay
  /// would then put the GPU out of step with it for good.
  bool counts_on_host() const;

  /// Runs the batch, and gives the time of one call.
  Sample time(bool cold);
  Launch launch() const { return timed_graph_ ? Launch::graph : Launch::stream; }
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
