#include "numpy_allocator.hpp"

#include <cstring>
#include <mutex>
#include <unordered_map>

#define NPY_NO_DEPRECATED_API NPY_1_22_API_VERSION
#define NPY_TARGET_VERSION NPY_1_22_API_VERSION  // the first with handlers
#include <numpy/ndarrayobject.h>

namespace warpgauge::python {
namespace {

thread_local bench::Allocations* current_allocations = nullptr;

/// The blocks that NumPy holds. It may resize or free one at any time, on any thread.
class NumpyBlocks {
 public:
  void* allocate(std::size_t bytes) noexcept try {
    const auto size = static_cast<std::int64_t>(bytes);
    const std::shared_ptr<std::byte> block =
        current_allocations != nullptr
            ? current_allocations->allocate(core::Memory::pageable, size, 1)
            : bench::allocate_pageable(size);
    const std::scoped_lock lock(mutex_);
    blocks_[block.get()] = {block, bytes};
    return block.get();
  } catch (const std::exception&) {
    return nullptr;
  }

  void* resize(void* data, std::size_t bytes) {
    void* const moved = allocate(bytes);
    if (moved == nullptr || data == nullptr) return moved;
    const std::scoped_lock lock(mutex_);
    std::memcpy(moved, data, std::min(bytes, blocks_[data].second));
    blocks_.erase(data);
    return moved;
  }

  void release(void* data) {
    const std::scoped_lock lock(mutex_);
    blocks_.erase(data);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<void*, std::pair<std::shared_ptr<std::byte>, std::size_t>> blocks_;
};

/// They are never destroyed, since an array may outlive this module's statics.
NumpyBlocks& blocks() {
  static auto* const all = new NumpyBlocks();
  return *all;
}

void* allocate_zeros(void* /*context*/, std::size_t count, std::size_t element_bytes) {
  void* const data = blocks().allocate(count * element_bytes);
  return data != nullptr ? std::memset(data, 0, count * element_bytes) : nullptr;
}

PyDataMem_Handler guarding_handler{
    .name = "warpgauge",
    .version = 1,
    .allocator = {.ctx = nullptr,
                  .malloc = [](void*, std::size_t bytes) { return blocks().allocate(bytes); },
                  .calloc = allocate_zeros,
                  .realloc = [](void*, void* data,
                                std::size_t bytes) { return blocks().resize(data, bytes); },
                  .free = [](void*, void* data, std::size_t) { blocks().release(data); }}};

nb::object exchange_handler(nb::handle handler) {
  if (PyArray_ImportNumPyAPI() < 0) nb::raise_python_error();
  nb::object before = nb::steal(PyDataMem_SetHandler(handler.ptr()));
  if (!before) nb::raise_python_error();
  return before;
}

}  // namespace

nb::object divert_numpy(bench::Allocations& allocations) {
  nb::object before = exchange_handler(nb::capsule(&guarding_handler, "mem_handler"));
  current_allocations = &allocations;
  return before;
}

void restore_numpy(nb::handle handler) {
  current_allocations = nullptr;
  exchange_handler(handler);
}

}  // namespace warpgauge::python
