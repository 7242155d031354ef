#pragma once

#include <cstddef>

#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::clusters {

template <class T>
bool is_on_host(View<T, Device> view) {
  return !view.empty() && memory_type(view.data()) == cudaMemoryTypeHost;
}

/// An output that takes atomics or scattered writes. In mapped host memory each would be a trip of
/// its own over PCIe, so in that case `view` is scratch memory, which `deliver` copies out.
template <class T>
class DeviceOutput {
 public:
  DeviceOutput(View<T, Device> output, const Context<Device>& context)
      : output_(output),
        working_(is_on_host(output) ? context.scratch<T>(output.size()) : output) {}

  View<T, Device> view() const { return working_; }

  void deliver(const Context<Device>& context) const {
    if (working_.data() == output_.data()) return;
    check(
        cudaMemcpyAsync(output_.data(), working_.data(), static_cast<std::size_t>(output_.bytes()),
                        cudaMemcpyDefault, context.stream()),
        "copying an output to mapped memory");
  }

 private:
  View<T, Device> output_;
  View<T, Device> working_;
};

}  // namespace warpgauge::clusters
