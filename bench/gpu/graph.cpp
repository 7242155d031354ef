#include "gpu/graph.hpp"

#include <sstream>
#include <string>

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

}  // namespace

std::shared_ptr<CUgraph_st> capture(cudaStream_t stream, const std::function<void()>& queue_work) {
  DriverLog log;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "starting a capture");
  std::exception_ptr thrown;
  std::string complaint;
  try {
    queue_work();
  } catch (const std::exception& error) {
    thrown = std::current_exception();
    complaint = error.what();
  }
  const std::string call = log.first_failed_call();
  cudaGraph_t captured = nullptr;
  const cudaError_t ending = cudaStreamEndCapture(stream, &captured);
  if (ending != cudaSuccess) {
    cudaGetLastError();  // The next launch's check must not find this error.
    if (complaint.empty()) complaint = cudaGetErrorString(ending);
    const std::string cause = call.empty() ? "" : call + " broke the capture: ";
    throw Uncapturable(cause + complaint);
  }
  std::shared_ptr<CUgraph_st> owner(captured, cudaGraphDestroy);
  if (thrown) std::rethrow_exception(thrown);
  return owner;
}

Graph::Graph(cudaStream_t stream, const std::function<void()>& queue_work) {
  const std::shared_ptr<CUgraph_st> captured = capture(stream, queue_work);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, captured.get(), 0), "instantiating a graph");
  executable_.reset(executable, cudaGraphExecDestroy);
}

void Graph::launch(cudaStream_t stream) const {
  check(cudaGraphLaunch(executable_.get(), stream), "launching a graph");
}

}  // namespace warpgauge::bench
