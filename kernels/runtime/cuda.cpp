#include "warpgauge/kernels/cuda.hpp"

#include <string>

#include "warpgauge/kernels/current_device.hpp"

namespace warpgauge {

CudaError::CudaError(cudaError_t code, std::string_view action)
    : std::runtime_error(std::string(cudaGetErrorString(code)) + " (" + cudaGetErrorName(code) +
                         ") while " + std::string(action)),
      code_(code) {}

void check(cudaError_t code, std::string_view action) {
  if (code == cudaSuccess) return;
  cudaGetLastError();  // This clears the error, or the next check would report it again.
  throw CudaError(code, action);
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "finding the current device");
  return device;
}

int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, current_device()), "reading a device attribute");
  return value;
}

std::shared_ptr<std::byte> allocate_device(std::int64_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, static_cast<std::size_t>(bytes)),
        "allocating " + std::to_string(bytes) + " bytes on the GPU");
  return {static_cast<std::byte*>(memory), cudaFree};
}

Stream::Stream() : stream_(nullptr, cudaStreamDestroy) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  stream_.reset(stream);
}

void Stream::synchronize() const { check(cudaStreamSynchronize(get()), "waiting for a stream"); }

Event::Event(unsigned flags) : event_(nullptr, cudaEventDestroy) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  event_.reset(event);
}

void Event::record(cudaStream_t stream) const {
  check(cudaEventRecord(event_.get(), stream), "recording an event");
}

void Event::hold(cudaStream_t stream) const {
  check(cudaStreamWaitEvent(stream, event_.get(), 0), "ordering a stream after an event");
}

void Event::synchronize() const {
  check(cudaEventSynchronize(event_.get()), "waiting for an event");
}

double Event::seconds_since(const Event& start) const {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.event_.get(), event_.get()), "reading a timer");
  return milliseconds * 1e-3;
}

cudaMemoryType memory_type(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "asking what a pointer is");
  return attributes.type;
}

void require_device_pointer(const void* pointer) {
  if (pointer == nullptr) {
    throw std::invalid_argument(
        "a null pointer was given as device memory: it was never allocated");
  }
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer), "asking what a pointer is");
  if (attributes.type == cudaMemoryTypeUnregistered || attributes.devicePointer != pointer) {
    throw std::invalid_argument("a host pointer was given as device memory");
  }
}

void require_host_pointer(const void* pointer) {
  if (pointer == nullptr) {
    throw std::invalid_argument("a null pointer was given as host memory: it was never allocated");
  }
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess) {
    cudaGetLastError();  // There is no GPU, so all memory is host memory.
  } else if (attributes.type == cudaMemoryTypeDevice) {
    throw std::invalid_argument("a device pointer was given as host memory");
  }
}

}  // namespace warpgauge
