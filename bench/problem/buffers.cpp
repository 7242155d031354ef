#include "problem/buffers.hpp"

#include <fmt/format.h>

#include "gpu/stopwatch.hpp"

namespace warpgauge::bench {

Buffers::Buffers(MemorySystem& system, Memory memory, const Problem& problem, int offset,
                 const std::vector<std::int64_t>& sizes)
    : system_(&system), memory_(memory), problem_(&problem), pristine_(problem.buffers.size()) {
  const Stopwatch watch;
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    const std::int64_t size = sizes.empty() ? spec.shape.size : sizes[i];
    const Problem::Home home = problem.homes.empty() ? Problem::Home{} : problem.homes[i];
    const std::int64_t steps = offset == 0 ? 0 : (offset + static_cast<std::int64_t>(i)) % 4;
    buffers_.emplace_back(system, home.memory.value_or(memory), size * spec.element_bytes,
                          GuardedBuffer::Layout{.shift = home.shift + steps * spec.alignment});
    views_.push_back({buffers_.back().data(), size});
  }
  seconds_to_allocate_ = watch.seconds();
}

Arrays Buffers::outputs() const {
  Arrays arrays;
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const BufferSpec& spec = problem_->buffers[i];
    if (spec.is_written()) arrays.push_back(flat_array(spec, views_[i], memory_));
  }
  return arrays;
}

void Buffers::load(const RawViews& inputs) {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const Role role = problem_->buffers[i].role;
    if (role == Role::output) continue;
    if (role == Role::in_out && !pristine_[i]) {
      pristine_[i] = system_->allocate(memory_, buffers_[i].bytes());
    }
    std::byte* target = role == Role::in_out ? pristine_[i].get() : buffers_[i].data();
    system_->transfer(buffers_[i].memory(), problem_->kept_in(i),
                      {target, inputs[i].data, buffers_[i].bytes()});
  }
}

void Buffers::restore() const {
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

void Buffers::poison_outputs(unsigned char value) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (problem_->buffers[i].role == Role::output) buffers_[i].poison(value);
  }
}

void Buffers::queue_reset(unsigned char poison, cudaStream_t stream) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const GuardedBuffer& buffer = buffers_[i];
    if (pristine_[i]) {
      queue_copy({buffer.data(), pristine_[i].get(), buffer.bytes()}, stream);
    } else if (problem_->buffers[i].role == Role::output && buffer.bytes() > 0) {
      check(cudaMemsetAsync(buffer.data(), poison, buffer.bytes(), stream), "poisoning an output");
    }
  }
}

void Buffers::queue_inputs_from(const Buffers& other, cudaStream_t stream) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (problem_->buffers[i].role != Role::input) continue;
    const Copy copy{buffers_[i].data(), other[i].data(), buffers_[i].bytes()};
    if (buffers_[i].memory() == Memory::device) {
      queue_copy(copy, stream);
    } else {
      copy_on_host(copy);
    }
  }
}

void Buffers::list_guarded(std::vector<Guarded>& list) const {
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
            const GuardedBuffer& block =
                blocks_.emplace_back(system, memory, bytes, GuardedBuffer::Layout{});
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
