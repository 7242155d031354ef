#include "trial/paths/buffer_copies.hpp"

#include <algorithm>

namespace warpgauge::bench {
namespace {

constexpr std::int64_t alignment = 256;

/// From one copy of the buffer to the next.
std::int64_t stride_of(const BufferSpec& buffer) {
  return (ceil_div(buffer.bytes(), alignment) + 1) * alignment;
}

}  // namespace

std::int64_t copy_bytes(const Problem& problem) {
  std::int64_t bytes = 0;
  for (const BufferSpec& buffer : problem.buffers) bytes += stride_of(buffer);
  return bytes;
}

BufferCopies::BufferCopies(MemorySystem& memory, const Problem& problem, const Buffers& caller,
                           int count)
    : problem_(problem), caller_(caller), count_(count) {
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    const auto shift = reinterpret_cast<std::intptr_t>(caller.views()[i].data) % alignment;
    blocks_.emplace_back(memory, Memory::device, count * stride_of(problem.buffers[i]),
                         GuardedBuffer::Layout{.shift = shift});
  }
}

RawViews BufferCopies::views(int copy) const {
  RawViews views = caller_.views();
  for (std::size_t i = 0; i < views.size(); ++i) {
    views[i].data = blocks_[i].data() + copy * stride_of(problem_.buffers[i]);
  }
  return views;
}

void BufferCopies::fill(Role role, int copies) const {
  if (copies == 0) return;
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const BufferSpec& buffer = problem_.buffers[i];
    if (buffer.role != role) continue;
    std::byte* first = blocks_[i].data();
    const std::int64_t stride = stride_of(buffer);
    queue_copy({first, caller_.views()[i].data, buffer.bytes()}, nullptr);
    // Each step doubles the copies, so that thousands of small ones take a dozen calls.
    for (int done = 1; done < copies; done *= 2) {
      queue_copy({first + done * stride, first, std::min(done, copies - done) * stride}, nullptr);
    }
  }
  MemorySystem::settle(Memory::device);
}

}  // namespace warpgauge::bench
