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

/// Work that was captured once, and can be launched many times.
class Graph {
 public:
  /// Captures what `queue_work` puts on the stream. None of it runs yet. It may throw
  /// Uncapturable.
  Graph(cudaStream_t stream, const std::function<void()>& queue_work);

  void launch(cudaStream_t stream) const;

 private:
  std::shared_ptr<CUgraphExec_st> executable_;
};

}  // namespace warpgauge::bench
