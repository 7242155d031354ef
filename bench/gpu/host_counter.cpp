#include "gpu/host_counter.hpp"

#include <cstdint>
#include <cstring>
#include <vector>

#include "gpu/driver.hpp"

namespace warpgauge::bench {
namespace {

using Word = std::uint32_t;

bool is_address(const void* value) { return memory_type(value) != cudaMemoryTypeUnregistered; }

/// A kernel's arguments, laid out as it gets them. Any other node has none.
std::vector<Word> arguments_of(cudaGraphNode_t node) {
  // Older toolkits do not declare this function, so its type is spelled out.
  using FindParameter = CUresult (*)(CUfunction, std::size_t, std::size_t*, std::size_t*);
  const auto find = reinterpret_cast<FindParameter>(driver_function("cuFuncGetParamInfo"));
  cudaGraphNodeType type{};
  check(cudaGraphNodeGetType(node, &type), "reading a graph");
  if (find == nullptr || type != cudaGraphNodeTypeKernel) return {};
  // The runtime knows only its own kernels, and not a framework's.
  CUDA_KERNEL_NODE_PARAMS kernel{};
  WARPGAUGE_DRIVER(cuGraphKernelNodeGetParams_v2)(node, &kernel);
  if (kernel.kernelParams == nullptr) return {};

  std::vector<Word> words;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  for (std::size_t i = 0; find(kernel.func, i, &offset, &bytes) == CUDA_SUCCESS; ++i) {
    words.resize(2 * ((offset + bytes + 7) / 8));  // Each word is then half of a possible address.
    std::memcpy(reinterpret_cast<std::byte*>(words.data()) + offset, kernel.kernelParams[i], bytes);
  }
  return words;
}

bool is_in_an_address(const std::vector<Word>& words, std::size_t index) {
  const void* value = nullptr;
  std::memcpy(static_cast<void*>(&value), &words[index / 2 * 2], sizeof value);
  return is_address(value);
}

}  // namespace

bool passes_a_counter(std::span<const cudaGraphNode_t> nodes, int calls) {
  const std::size_t per_call = nodes.size() / calls;
  if (calls < 3 || per_call * calls != nodes.size()) return false;
  for (std::size_t node = 0; node < per_call; ++node) {
    const std::vector<Word> first = arguments_of(nodes[node]);
    const std::vector<Word> second = arguments_of(nodes[per_call + node]);
    const std::vector<Word> last = arguments_of(nodes.last(per_call)[node]);
    if (second.size() != first.size() || last.size() != first.size()) continue;
    for (std::size_t i = 0; i < first.size(); ++i) {
      const Word step = second[i] - first[i];
      if (step == 0 || last[i] != first[i] + (calls - 1) * step) continue;
      // The padding of a struct may hold the call's number in its batch, which was on the stack.
      // The variant's own counter has counted the calls before the batch too.
      if (first[i] > 1 && !is_in_an_address(first, i)) return true;
    }
  }
  return false;
}

}  // namespace warpgauge::bench
