#include "gpu/buffer_set.hpp"

#include <fmt/format.h>

#include "warpgauge/bench/stopwatch.hpp"

namespace warpgauge::bench {

std::vector<std::int64_t> full_sizes(const Problem& problem) {
  std::vector<std::int64_t> sizes;
  sizes.reserve(problem.buffers.size());
  for (const BufferSpec& spec : problem.buffers) sizes.push_back(spec.shape.size);
  return sizes;
}

BufferSet::BufferSet(MemorySystem& system, Memory memory, const Problem& problem,
                     const std::vector<std::int64_t>& sizes, int offset)
    : system_(&system), memory_(memory), problem_(&problem), pristine_(sizes.size()) {
  const Stopwatch watch;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    const std::int64_t steps = offset == 0 ? 0 : (offset + static_cast<std::int64_t>(i)) % 4;
    buffers_.emplace_back(system, memory, sizes[i] * spec.element_bytes, steps * spec.alignment);
    views_.push_back({buffers_.back().data(), sizes[i]});
  }
  seconds_to_allocate_ = watch.seconds();
}

void BufferSet::load(const RawViews& inputs) {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const Role role = problem_->buffers[i].role;
    if (role == Role::output) continue;
    if (role == Role::in_out && !pristine_[i]) {
      pristine_[i] = system_->allocate(memory_, buffers_[i].bytes());
    }
    std::byte* home = role == Role::in_out ? pristine_[i].get() : buffers_[i].data();
    system_->write(memory_, {home, inputs[i].data, buffers_[i].bytes()});
  }
}

void BufferSet::restore() const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (!pristine_[i]) continue;
    const Copy copy{buffers_[i].data(), pristine_[i].get(), buffers_[i].bytes()};
    if (memory_ == Memory::device) {
      queue_copy(copy, nullptr);
      MemorySystem::settle(memory_);
    } else {
      copy_on_host(copy);
    }
  }
}

void BufferSet::poison_outputs(unsigned char value) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (problem_->buffers[i].role == Role::output) buffers_[i].poison(value);
  }
}

void BufferSet::queue_reset(unsigned char poison, cudaStream_t stream) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const GuardedBuffer& buffer = buffers_[i];
    if (pristine_[i]) {
      queue_copy({buffer.data(), pristine_[i].get(), buffer.bytes()}, stream);
    } else if (problem_->buffers[i].role == Role::output && buffer.bytes() > 0) {
      check(cudaMemsetAsync(buffer.data(), poison, buffer.bytes(), stream), "poisoning an output");
    }
  }
}

void BufferSet::list_guarded(std::vector<Guarded>& list) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    list.push_back({&buffers_[i], problem_->buffers[i].name, problem_->buffers[i].element_bytes});
  }
}

Scratch::Scratch(MemorySystem& system, Memory memory)
    : arena_(
          [this, &system, memory](std::int64_t bytes) {
            // A block that ends at an edge must still start on the boundary that arenas promise.
            constexpr std::int64_t alignment = 256;
            if (system.edge(memory) == Edge::end) bytes = ceil_div(bytes, alignment) * alignment;
            const GuardedBuffer& block = blocks_.emplace_back(system, memory, bytes);
            block.poison(poison_);
            MemorySystem::settle(memory);
            return std::shared_ptr<std::byte>(block.data(), [](std::byte*) {});  // blocks_ owns it
          },
          system.exact()) {}

void Scratch::poison(unsigned char value) {
  poison_ = value;
  for (const GuardedBuffer& block : blocks_) block.poison(value);
}

void Scratch::list_guarded(std::vector<Guarded>& list) const {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    list.push_back({&blocks_[i], fmt::format("scratch block {} (bytes)", i + 1), 1});
  }
}

}  // namespace warpgauge::bench
