#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string_view>

#include <cuda_runtime_api.h>

#include "warpgauge/core/context.hpp"

namespace warpgauge {

/// A CUDA call that failed. Every call in this header throws it in that case.
class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t code, std::string_view action);
  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

/// Throws a CudaError that names `action` unless `code` is success.
void check(cudaError_t code, std::string_view action);

/// The current device's traits.
GpuTraits gpu_traits();

/// Uninitialised memory on the current device, which the last owner frees.
std::shared_ptr<std::byte> allocate_device(std::int64_t bytes);

/// Owns a stream that does not synchronise with the default stream.
class Stream {
 public:
  Stream();
  cudaStream_t get() const { return stream_.get(); }
  void synchronize() const;

 private:
  std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream_;
};

/// Owns an event. `seconds_since` needs both events to be complete, and made with timing on.
class Event {
 public:
  explicit Event(unsigned flags = cudaEventDefault);
  cudaEvent_t get() const { return event_.get(); }
  void record(cudaStream_t stream) const;
  /// Makes later work on `stream` wait for this event.
  void hold(cudaStream_t stream) const;
  void synchronize() const;
  double seconds_since(const Event& start) const;

 private:
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> event_;
};

/// The kind of memory at `address`. One that CUDA does not know is `cudaMemoryTypeUnregistered`.
cudaMemoryType memory_type(const void* address);

/// These throw std::invalid_argument unless the GPU, or the CPU, can address `pointer`.
void require_device_pointer(const void* pointer);
void require_host_pointer(const void* pointer);

/// A view of `size` elements of device or mapped memory. Throws as `require_device_pointer` does.
template <class T>
View<T, Device> device_view(T* data, std::int64_t size) {
  if (size > 0) require_device_pointer(data);
  return View<T, Device>::unchecked(data, size);
}

/// A view of `size` elements of host memory. Throws as `require_host_pointer` does.
template <class T>
View<T, Host> host_view(T* data, std::int64_t size) {
  if (size > 0) require_host_pointer(data);
  return View<T, Host>::unchecked(data, size);
}

/// Queues zeroing `view` on the context's stream.
template <class T>
void clear(View<T, Device> view, const Context<Device>& context) {
  if (view.empty()) return;
  check(cudaMemsetAsync(view.data(), 0, static_cast<std::size_t>(view.bytes()), context.stream()),
        "clearing a buffer");
}

}  // namespace warpgauge
