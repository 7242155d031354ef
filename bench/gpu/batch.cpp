#include "gpu/batch.hpp"

#include <algorithm>
#include <cmath>

namespace warpgauge::bench {

int most_calls(Launch launch) {
  // A stream holds about a thousand launches, and the host must wait when it is full.
  return launch == Launch::graph ? 1000 : 200;
}

int calls_to_time(Launch launch, const std::function<Sample()>& time_one_call) {
  constexpr double batch_seconds = 2e-3;
  // The least of three, since one outlier would make every batch too short.
  const double seconds_for_one =
      std::min({time_one_call().seconds, time_one_call().seconds, time_one_call().seconds});
  const double calls = std::ceil(batch_seconds / std::max(seconds_for_one, 1e-6));
  return static_cast<int>(std::clamp<double>(calls, 2, most_calls(launch)));
}

Batch::Batch(GpuTimer& timer, cudaStream_t stream, Launch launch, BatchSize size,
             QueueCall queue_call, const CaptureScope& scope)
    : timer_(&timer), stream_(stream), size_(size), queue_call_(std::move(queue_call)) {
  if (launch != Launch::graph) return;
  if (size.lead_in > 0)
    lead_in_graph_.emplace(stream, [&] { queue_calls(0, size.lead_in); }, scope);
  timed_graph_.emplace(stream, [&] { queue_calls(size.lead_in, size.timed); }, scope);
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
