#include "warpgauge/core/arena.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include <omp.h>

namespace warpgauge {
namespace {

// Thrust's OpenMP sort asks for memory from all of its threads at once.
std::mutex requests;

}  // namespace

Arena::Arena(Source source, Fit fit) : source_(std::move(source)), fit_(fit) {}

std::int64_t Arena::new_capacity(std::int64_t bytes) const {
  if (fit_ != Fit::roomy) return bytes;
  std::int64_t outgrown = 0;
  for (const Block& block : blocks_) {
    if (block.used == 0) outgrown = std::max(outgrown, block.capacity);
  }
  return std::max(bytes, outgrown + outgrown / 2);
}

std::byte* Arena::allocate(std::int64_t bytes) {
  if (bytes < 0) throw std::length_error("a negative amount of scratch memory was asked for");
  // CUB takes a null pointer for a question about size, so even an empty request gets a block.
  bytes = std::max<std::int64_t>(bytes, 1);

  const std::scoped_lock lock(requests);
  Block* best = nullptr;
  for (Block& block : blocks_) {
    const bool fits = fit_ == Fit::exact ? block.capacity == bytes : block.capacity >= bytes;
    if (block.used == 0 && fits && (best == nullptr || block.capacity < best->capacity)) {
      best = &block;
    }
  }
  if (best == nullptr) {
    // How such threads overlap differs from call to call, so no warm-up can foresee it.
    if (frozen_ && omp_in_parallel() == 0) {
      throw std::runtime_error("the variant asked for a scratch block of " + std::to_string(bytes) +
                               " bytes that it did not need during warm-up");
    }
    const std::int64_t capacity = new_capacity(bytes);
    best = &blocks_.emplace_back(Block{.memory = source_(capacity), .capacity = capacity});
  }
  best->used = bytes;
  used_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, used_bytes_);
  return best->memory.get();
}

void Arena::release(const void* block) {
  const std::scoped_lock lock(requests);
  for (Block& candidate : blocks_) {
    if (candidate.memory.get() == block) used_bytes_ -= std::exchange(candidate.used, 0);
  }
}

void Arena::reset() {
  for (Block& block : blocks_) block.used = 0;
  used_bytes_ = 0;
}

void* Arena::state(const void* key, const std::function<std::shared_ptr<void>()>& make) {
  for (const auto& [known, object] : states_) {
    if (known == key) return object.get();
  }
  if (frozen_) throw std::runtime_error("the variant asked for state that its first call did not");
  if (wait_) wait_();
  const auto start = std::chrono::steady_clock::now();
  void* object = states_.emplace_back(key, make()).second.get();
  if (wait_) wait_();
  setup_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return object;
}

std::shared_ptr<std::byte> allocate_host(std::int64_t bytes) {
  constexpr std::align_val_t alignment{256};
  return {static_cast<std::byte*>(::operator new(static_cast<std::size_t>(bytes), alignment)),
          [](std::byte* memory) { ::operator delete(memory, alignment); }};
}

}  // namespace warpgauge
