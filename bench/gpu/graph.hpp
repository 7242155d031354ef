#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::bench {

/// Work that a graph cannot hold. `how` says what broke the capture.
struct Uncapturable : Unsupported {
  explicit Uncapturable(const std::string& cause)
      : Unsupported("it cannot be captured in a graph, so use the launch mode `stream`. " + cause),
        how(cause) {}
  std::string how;
};

/// Calls `capture` once it has prepared a framework's allocators, and returns the memory that must
/// last as long as the graph. It may begin the capture itself, and then finds one to end.
using CaptureScope = std::function<std::shared_ptr<void>(const std::function<void()>& capture)>;

/// Captures what `queue_work` puts on the stream, none of which runs. The work must have run
/// before, so if it throws now, that is Uncapturable.
std::shared_ptr<CUgraph_st> capture(cudaStream_t stream, const std::function<void()>& queue_work);

/// Work that was captured once, and can be launched many times.
class Graph {
 public:
  Graph(cudaStream_t stream, const std::function<void()>& queue_work,
        const CaptureScope& scope = {});

  void launch(cudaStream_t stream) const;
  /// Whether it holds some work, and none that relies on the host: no callback, and no copy of
  /// pageable memory, which may be gone by the time of a replay.
  bool is_self_contained() const;
  const std::vector<cudaGraphNode_t>& nodes() const { return nodes_; }

 private:
  std::shared_ptr<void> memory_;
  std::shared_ptr<CUgraph_st> captured_;
  std::vector<cudaGraphNode_t> nodes_;
  std::shared_ptr<CUgraphExec_st> executable_;
};

}  // namespace warpgauge::bench
