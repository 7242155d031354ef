#include "gpu/batch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "gpu/host_counter.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::bench {

int most_calls(Launch launch) {
  // A stream holds about a thousand launches, and the host must wait when it is full.
  return launch == Launch::stream ? 200 : 1000;
}

int calls_to_time(Launch launch, double seconds, const HostCost& host) {
  constexpr double batch_seconds = 2e-3;
  constexpr double queueing_seconds = 5e-3;  // With its lead-in, that fits the longest head start.
  constexpr double captured_anyway = 20;     // A graph is queued only once.
  const double wanted = std::ceil(batch_seconds / std::max(seconds, 1e-6));
  const double affordable = std::max(queueing_seconds / std::max(host.seconds, 1e-6),
                                     launch == Launch::graph ? captured_anyway : 0);
  return static_cast<int>(std::clamp<double>(std::min(wanted, affordable), 2, most_calls(launch)));
}

bool needs_no_batch(double seconds, const HostCost& host) {
  // The events and the writes that stay in L2 come to under 20 us. A graph would also shorten the
  // gap after each launch, by a fifth of what the launch costs the host.
  const double gaps = host.waits ? 0 : host.seconds / 5;
  constexpr double longest_in_batch = 0.01;
  return 20e-6 + gaps < 0.02 * seconds || seconds > longest_in_batch;
}

bool CacheEffect::flatters_batch() const {
  constexpr double events_seconds = 3e-6;
  const double noise = 0.05 * cold;
  return cold - primed > std::max(events_seconds, std::abs(primed - in_batch)) + noise;
}

double typical_seconds(const std::function<Sample()>& take) {
  const double first = take().seconds;
  const double second = take().seconds;
  constexpr double too_long_to_repeat = 0.05;
  if (second > too_long_to_repeat) return std::min(first, second);
  return core::median(std::array{first, second, take().seconds});
}

Batch::Batch(GpuTimer& timer, cudaStream_t stream, BatchSize size, QueueCall queue_call)
    : timer_(&timer), stream_(stream), size_(size), queue_call_(std::move(queue_call)) {}

void Batch::capture(cudaStream_t stream, const CaptureScope& scope) {
  if (size_.lead_in > 0) {
    lead_in_graph_.emplace(stream, [this] { queue_calls(0, size_.lead_in); }, scope);
  }
  timed_graph_.emplace(stream, [this] { queue_calls(size_.lead_in, size_.timed); }, scope);
}

bool Batch::counts_on_host() const {
  std::vector<cudaGraphNode_t> nodes;
  for (const std::optional<Graph>& part : {lead_in_graph_, timed_graph_}) {
    if (part) nodes.insert(nodes.end(), part->nodes().begin(), part->nodes().end());
  }
  return passes_a_counter(nodes, size_.calls());
}

void Batch::queue_calls(int first, int count) const {
  for (int call = first; call < first + count; ++call) queue_call_(call);
}

void Batch::queue_part(const std::optional<Graph>& graph, int first, int count) const {
  if (graph) {
    graph->launch(stream_);
  } else {
    queue_calls(first, count);
  }
}

Sample Batch::time(bool cold) {
  Sample sample =
      timer_->time(stream_, cold, [this] { queue_part(timed_graph_, size_.lead_in, size_.timed); },
                   {.head_start_seconds = head_start_seconds_.value_or(0),
                    .queue_before = [this] { queue_part(lead_in_graph_, 0, size_.lead_in); }});
  // This is set only once: a variant that waits for the GPU would make it grow without end.
  if (!head_start_seconds_) {
    head_start_seconds_ = std::min(1.5 * sample.queueing_seconds, longest_head_start_seconds);
  }
  sample.seconds /= size_.timed;
  sample.calls = size_.timed;
  return sample;
}

}  // namespace warpgauge::bench
