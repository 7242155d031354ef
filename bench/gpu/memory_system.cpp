#include "gpu/memory_system.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

#include <fmt/format.h>
#include <sys/mman.h>

#include "warpgauge/core/parallel.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::bench {
namespace {

constexpr std::int64_t bytes_worth_a_core = 1 << 20;
constexpr std::int64_t largest_spare_bytes = 16 << 20;
constexpr std::int64_t bytes_worth_staging = 8 << 20;

}  // namespace

std::shared_ptr<std::byte> allocate_pageable(std::int64_t bytes) {
  constexpr std::int64_t huge_page = 2 << 20;
  if (bytes < 2 * huge_page) return allocate_host(bytes);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, bytes, MADV_HUGEPAGE);  // page faults would otherwise outlast the checks
  return {static_cast<std::byte*>(memory), [bytes](std::byte* data) { munmap(data, bytes); }};
}

void copy_on_host(Copy copy) {
  parallel_ranges(
      copy.bytes,
      [&](std::int64_t first, std::int64_t last) {
        std::memcpy(copy.to + first, copy.from + first, last - first);
      },
      bytes_worth_a_core);
}

void copy_between(Memory to, Memory from, Copy copy) {
  if (to != Memory::device && from != Memory::device) return copy_on_host(copy);
  queue_copy(copy, nullptr);
  check(cudaStreamSynchronize(nullptr), "copying");
}

std::shared_ptr<std::byte> MemorySystem::allocate(Memory memory, std::int64_t bytes) {
  bytes = std::max<std::int64_t>(bytes, 1);
  if (!recycles_ || bytes > largest_spare_bytes) return allocate_new(memory, bytes);

  const std::pair key(memory, static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(bytes)));
  const std::scoped_lock lock(ledger_->mutex);
  auto spare = ledger_->spares.extract(key);
  const std::shared_ptr<std::byte> block =
      spare ? spare.mapped() : allocate_new(memory, key.second);
  return {block.get(), [owner = std::weak_ptr(ledger_), key, block](std::byte*) {
            const std::shared_ptr<Ledger> ledger = owner.lock();
            if (!ledger) return;
            const std::scoped_lock returning(ledger->mutex);
            ledger->spares.emplace(key, block);
          }};
}

std::shared_ptr<std::byte> MemorySystem::allocate_new(Memory memory, std::int64_t bytes) {
  if (memory == Memory::pageable) return allocate_pageable(bytes);
  if (memory == Memory::pinned) return allocate_pinned(bytes);
  if (device_budget_ > 0 && ledger_->device_bytes + bytes > device_budget_) {
    throw OverBudget(fmt::format("it needs more than the --device-memory budget of {}",
                                 core::format_bytes(static_cast<double>(device_budget_))));
  }
  const std::shared_ptr<std::byte> block = allocate_device(bytes);
  ledger_->device_bytes += bytes;
  return {block.get(), [owner = std::weak_ptr(ledger_), block, bytes](std::byte*) {
            if (const auto ledger = owner.lock()) ledger->device_bytes -= bytes;
          }};
}

std::span<std::byte> MemorySystem::spare_device_memory() {
  constexpr std::size_t bytes = 16 << 20;
  if (!for_checks_) for_checks_ = allocate_device(bytes);
  return {for_checks_.get(), bytes};
}

void MemorySystem::fill(Memory memory, std::byte* data, std::int64_t bytes, unsigned char value) {
  queue_fill(memory, data, bytes, value);
  settle(memory);
}

void MemorySystem::settle(Memory memory) {
  if (memory == Memory::device) check(cudaStreamSynchronize(nullptr), "preparing a buffer");
}

bool MemorySystem::intact(std::span<const Band> bands) {
  if (!band_changed_) band_changed_ = allocate_pinned(sizeof(int));
  auto* changed = reinterpret_cast<int*>(band_changed_.get());
  *changed = 0;
  queue_band_check(bands, changed, nullptr);
  settle(Memory::device);
  return *changed == 0;
}

void MemorySystem::queue_fill(Memory memory, std::byte* data, std::int64_t bytes,
                              unsigned char value, cudaStream_t stream) {
  if (bytes == 0) return;
  if (memory == Memory::device) {
    return check(cudaMemsetAsync(data, value, bytes, stream), "filling a buffer");
  }
  parallel_ranges(
      bytes,
      [&](std::int64_t first, std::int64_t last) {
        std::memset(data + first, value, last - first);
      },
      bytes_worth_a_core);
}

void MemorySystem::transfer(Memory to, Memory from, Copy copy) {
  const bool crosses_link = (to == Memory::device) != (from == Memory::device);
  Stager* const stager = crosses_link ? stager_for(copy.bytes) : nullptr;
  if (stager == nullptr) return copy_between(to, from, copy);
  to == Memory::device ? stager->upload(copy) : stager->download(copy);
}

Memory MemorySystem::place_for_checks(Memory memory, std::int64_t elements) const {
  constexpr std::int64_t bytes_for_each = 96;
  if (memory != Memory::device || instrumented_) return Memory::pageable;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return std::cmp_less(elements * bytes_for_each, free) ? Memory::device : Memory::pageable;
}

Stager* MemorySystem::stager_for(std::int64_t bytes) {
  if (bytes < bytes_worth_staging) return nullptr;
  if (!stager_) stager_.emplace(device_, bytes, Stager::most_threads());
  return &*stager_;
}

}  // namespace warpgauge::bench
