#include "gpu/graph.hpp"

#include <algorithm>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "gpu/probes.hpp"
#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {
namespace {

/// Reads the driver's log of errors, which names a failed call even if its caller ignored the
/// result.
class DriverLog {
 public:
#if CUDART_VERSION >= 13000
  DriverLog() { cudaLogsCurrent(&position_, 0); }

  /// The first call that has failed since this object was made, or nothing.
  std::string first_failed_call() {
    std::string text(25600, '\0');  // This is the most that the driver keeps.
    std::size_t size = text.size();
    if (cudaLogsDumpToMemory(&position_, text.data(), &size, 0) != cudaSuccess) return {};
    // Such a line ends in "from cuStreamSynchronize".
    std::istringstream words(text.substr(0, size));
    for (std::string word, before; words >> word; before = word) {
      if (before == "from" && word.starts_with("cu")) return word;
    }
    return {};
  }

 private:
  cudaLogIterator position_ = 0;
#else
  static std::string first_failed_call() { return {}; }
#endif
};

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &status), "asking about a capture");
  return status != cudaStreamCaptureStatusNone;
}

void begin_capture(cudaStream_t stream) {
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "starting a capture");
}

bool is_pageable(const void* address) {
  return address != nullptr && memory_type(address) == cudaMemoryTypeUnregistered;
}

bool relies_on_host(cudaGraphNode_t node) {
  cudaGraphNodeType type{};
  check(cudaGraphNodeGetType(node, &type), "reading a graph");
  if (type != cudaGraphNodeTypeMemcpy) return type == cudaGraphNodeTypeHost;
  cudaMemcpy3DParms copy{};
  check(cudaGraphMemcpyNodeGetParams(node, &copy), "reading a graph");
  return is_pageable(copy.srcPtr.ptr) || is_pageable(copy.dstPtr.ptr);
}

std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph) {
  std::size_t count = 0;
  check(cudaGraphGetNodes(graph, nullptr, &count), "reading a graph");
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) check(cudaGraphGetNodes(graph, nodes.data(), &count), "reading a graph");
  return nodes;
}

}  // namespace

std::shared_ptr<CUgraph_st> capture(cudaStream_t stream, const std::function<void()>& queue_work) {
  DriverLog log;
  const bool is_borrowed = is_capturing(stream);
  if (!is_borrowed) begin_capture(stream);
  std::exception_ptr interruption;
  std::optional<std::string> complaint;
  try {
    queue_work();
  } catch (const Interrupted&) {
    interruption = std::current_exception();
  } catch (const std::exception& error) {
    complaint = error.what();
  }
  const std::string call = log.first_failed_call();
  cudaGraph_t captured = nullptr;
  const cudaError_t ending = cudaStreamEndCapture(stream, &captured);
  cudaGetLastError();  // The next launch's check must not find an error of the capture.
  std::shared_ptr<CUgraph_st> owner;
  if (ending == cudaSuccess) owner.reset(captured, cudaGraphDestroy);
  // PyTorch cannot recover from a capture that was broken, so it gets a sound one to end.
  if (is_borrowed) {
    begin_capture(stream);
    queue_empty_kernel(stream);
  }

  if (interruption) std::rethrow_exception(interruption);
  if (owner && !complaint) return owner;
  const std::string culprit = owner || call.empty() ? "" : call + " broke the capture: ";
  throw Uncapturable(culprit + complaint.value_or(cudaGetErrorString(ending)));
}

Graph::Graph(cudaStream_t stream, const std::function<void()>& queue_work,
             const CaptureScope& scope) {
  const auto capture_it = [&] { captured_ = capture(stream, queue_work); };
  if (scope) {
    memory_ = scope(capture_it);
  } else {
    capture_it();
  }
  nodes_ = nodes_of(captured_.get());
  cudaGraphExec_t executable = nullptr;
  if (const cudaError_t error = cudaGraphInstantiate(&executable, captured_.get(), 0)) {
    cudaGetLastError();
    throw Uncapturable(std::string("instantiating it failed: ") + cudaGetErrorString(error));
  }
  executable_.reset(executable, cudaGraphExecDestroy);
}

bool Graph::is_self_contained() const {
  return !nodes_.empty() && std::ranges::none_of(nodes_, relies_on_host);
}

void Graph::launch(cudaStream_t stream) const {
  check(cudaGraphLaunch(executable_.get(), stream), "launching a graph");
}

}  // namespace warpgauge::bench
