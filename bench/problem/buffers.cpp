#include "problem/buffers.hpp"

#include <fmt/format.h>

#include "gpu/stopwatch.hpp"

namespace warpgauge::bench {

namespace {

/// Copies as many bytes as `like` has, within its kind of memory. On the host, that is done at
/// once.
void queue_copy_to(std::byte* to, const GuardedBuffer& like, const std::byte* from,
                   cudaStream_t stream) {
  const Copy copy{to, from, like.bytes()};
  like.memory() == Memory::device ? queue_copy(copy, stream) : copy_on_host(copy);
}

}  // namespace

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
    const BufferSpec& spec = problem_->buffers[i];
    const GuardedBuffer& buffer = buffers_[i];
    if (!spec.is_read()) continue;
    if (spec.is_restored() && !pristine_[i]) {
      pristine_[i] = system_->allocate(buffer.memory(), buffer.bytes());
    }
    system_->transfer(buffer.memory(), problem_->kept_in(i),
                      {loaded(i), inputs[i].data, buffer.bytes()});
  }
}

std::byte* Buffers::loaded(std::size_t index) const {
  return pristine_[index] ? pristine_[index].get() : buffers_[index].data();
}

void Buffers::queue_restore(cudaStream_t stream) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (pristine_[i]) queue_copy_to(buffers_[i].data(), buffers_[i], pristine_[i].get(), stream);
  }
}

void Buffers::restore() const {
  queue_restore(nullptr);
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (pristine_[i]) MemorySystem::settle(buffers_[i].memory());
  }
}

bool Buffers::hold_starting_values() const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const Array now = flat_array(problem_->buffers[i], views_[i], buffers_[i].memory());
    if (pristine_[i] && !same_contents({now}, {now.moved_to(loaded(i), now.memory)})) return false;
  }
  return true;
}

void Buffers::poison_outputs(unsigned char value) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (problem_->buffers[i].role == Role::output) buffers_[i].poison(value);
  }
}

void Buffers::queue_reset(unsigned char poison, cudaStream_t stream) const {
  queue_restore(stream);
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (problem_->buffers[i].role == Role::output) buffers_[i].poison(poison, stream);
  }
}

void Buffers::queue_inputs_from(const Buffers& other, cudaStream_t stream) const {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (problem_->buffers[i].is_read())
      queue_copy_to(loaded(i), buffers_[i], other.loaded(i), stream);
  }
  queue_restore(stream);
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
          system.exact() ? Arena::Fit::exact : Arena::Fit::tight) {}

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
