#pragma once

#include <functional>
#include <memory>
#include <string>

#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::bench {

/// Work that a graph cannot hold. `how` says what broke the capture.
struct Uncapturable : Unsupported {
  explicit Uncapturable(const std::string& cause)
      : Unsupported("it cannot be captured in a graph, so use --launch stream. " + cause),
        how(cause) {}
  std::string how;
};

/// Captures what `queue_work` puts on the stream, none of which runs. It may throw Uncapturable.
std::shared_ptr<CUgraph_st> capture(cudaStream_t stream, const std::function<void()>& queue_work);

/// Work that was captured once, and can be launched many times.
class Graph {
 public:
  Graph(cudaStream_t stream, const std::function<void()>& queue_work);

  void launch(cudaStream_t stream) const;

 private:
  std::shared_ptr<CUgraphExec_st> executable_;
};

}  // namespace warpgauge::bench
