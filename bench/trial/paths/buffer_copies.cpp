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

std::int64_t copy_bytes(const Problem& problem, const Buffers& caller) {
  std::int64_t bytes = 0;
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    if (caller[i].memory() == Memory::device) bytes += stride_of(problem.buffers[i]);
  }
  return bytes;
}

BufferCopies::BufferCopies(MemorySystem& memory, const Problem& problem, const Buffers& caller,
                           int count)
    : problem_(problem), caller_(caller), count_(count) {
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    if (caller[i].memory() != Memory::device) continue;
    const auto shift = reinterpret_cast<std::intptr_t>(caller.views()[i].data) % alignment;
    blocks_.try_emplace(i, memory, Memory::device, count * stride_of(problem.buffers[i]),
                        GuardedBuffer::Layout{.shift = shift});
  }
}

RawViews BufferCopies::views(int copy) const {
  RawViews views = caller_.views();
  for (const auto& [i, block] : blocks_) {
    views[i].data = block.data() + copy * stride_of(problem_.buffers[i]);
  }
  return views;
}

std::shared_ptr<std::byte> BufferCopies::owner_of(std::size_t buffer) const {
  return blocks_.at(buffer).share();
}

void BufferCopies::fill(int copies) const {
  if (copies == 0) return;
  for (const auto& [i, block] : blocks_) {
    const BufferSpec& buffer = problem_.buffers[i];
    if (!buffer.is_read()) continue;
    std::byte* first = block.data();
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
