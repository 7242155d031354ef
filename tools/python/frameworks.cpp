#include "frameworks.hpp"

#include <bit>
#include <string_view>

#include <dlfcn.h>
#include <link.h>

#include "arrays.hpp"
#include "numpy_allocator.hpp"

namespace warpgauge::python {
namespace {

using namespace bench;

/// What the frameworks' hooks take their memory from.
struct Allocator {
  /// None if there is no memory left, or the call that it was made for is over.
  nb::object allocate(std::int64_t bytes, std::int64_t element_bytes, bool on_gpu) const {
    if (allocations == nullptr) return nb::none();
    const Memory memory = on_gpu ? Memory::device : Memory::pageable;
    try {
      const std::shared_ptr<std::byte> block = [&] {
        const nb::gil_scoped_release others_may_run;
        return allocations->allocate(memory, bytes, element_bytes);
      }();
      return to_block({block.get(), block.get() + bytes}, block, memory, device);
    } catch (const CudaError& error) {
      if (error.code() != cudaErrorMemoryAllocation) throw;
      cudaGetLastError();  // The framework may still have room in its cache.
      return nb::none();
    }
  }

  Allocations* allocations;
  int device;
};

/// Memory for a graph, which may be asked for while it is being captured.
nb::object allocate_for_graph(std::int64_t bytes, int device) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  const auto exchange = [](cudaStreamCaptureMode* other) {
    cudaThreadExchangeStreamCaptureMode(other);
  };
  exchange(&mode);
  const std::unique_ptr<cudaStreamCaptureMode, decltype(exchange)> restore(&mode);
  const std::shared_ptr<std::byte> block = allocate_device(bytes);
  return to_block({block.get(), block.get() + bytes}, block, Memory::device, device);
}

/// Python's `with`. Returns what the manager yielded.
SharedObject within(const SharedObject& manager, const std::function<void()>& work) {
  SharedObject yielded = in_python([&] { return share(manager->attr("__enter__")()); });
  const auto leave = [&] {
    in_python([&] { manager->attr("__exit__")(nb::none(), nb::none(), nb::none()); });
  };
  try {
    work();
  } catch (...) {
    leave();
    throw;
  }
  leave();
  return yielded;
}

}  // namespace

ImportedFrameworks::ImportedFrameworks(int device, cudaStream_t stream, bool is_stream_named)
    : device_(device), stream_(stream), is_stream_named_(is_stream_named) {}

void ImportedFrameworks::allocating_from(Allocations& allocations,
                                         const std::function<void()>& call) {
  const SharedObject allocator =
      in_python([&] { return share(nb::cast(Allocator{&allocations, device_})); });
  // A hook that outlives the call must not reach the allocations.
  const auto close = [this](nb::object* held) {
    nb::inst_ptr<Allocator>(*held)->allocations = nullptr;
    is_guarding_ = false;
  };
  const std::unique_ptr<nb::object, decltype(close)> closing(allocator.get(), close);
  is_guarding_ = true;
  within(in_python([&] { return share(helper("_frameworks", "allocating_from")(*allocator)); }),
         call);
}

void ImportedFrameworks::on_another_stream(const std::function<void()>& work) {
  if (is_stream_named_) throw Unsupported("the variants use the stream that `stream` names");
  on_own_stream(false, work);
}

void ImportedFrameworks::on_capturable_stream(const std::function<void()>& work) {
  const bool is_default = stream_ == nullptr || stream_ == cudaStreamLegacy;
  is_default ? on_own_stream(true, work) : work();
}

std::int64_t ImportedFrameworks::peak_bytes(const std::function<void()>& call) {
  const SharedObject peak =
      within(in_python([] { return share(helper("_frameworks", "watching_memory")()); }), call);
  return in_python([&] { return nb::cast<std::int64_t>((*peak)()); });
}

bool ImportedFrameworks::has_idle_profiler() {
  return in_python([] { return nb::cast<bool>(helper("_frameworks", "has_idle_profiler")()); });
}

void ImportedFrameworks::on_own_stream(bool follows_default, const std::function<void()>& work) {
  const auto other = in_python([&] {
    return nb::cast<std::uintptr_t>(helper("_frameworks", "own_stream")(device_, follows_default));
  });
  const auto restore = [before = stream_](cudaStream_t* stream) { *stream = before; };
  const std::unique_ptr<cudaStream_t, decltype(restore)> restoring(&stream_, restore);
  stream_ = std::bit_cast<cudaStream_t>(other);
  within(in_python([&] { return share(helper("_frameworks", "shared_stream")(device_, other)); }),
         work);
}

double ImportedFrameworks::release_cache() {
  return in_python([] { return nb::cast<double>(helper("_frameworks", "release_caches")()); });
}

std::shared_ptr<void> ImportedFrameworks::around_capture(const std::function<void()>& capture) {
  return within(in_python([] { return share(helper("_frameworks", "capturing")()); }), capture);
}

void ImportedFrameworks::find_runtimes() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
        const std::string_view file = library->dlpi_name;
        if (file.substr(file.rfind('/') + 1).starts_with("libcudart")) {
          static_cast<std::vector<std::string>*>(found)->emplace_back(file);
        }
        return 0;
      },
      &files);
  last_error_functions_.clear();
  for (const std::string& file : files) {
    // It is never closed, so that the function stays.
    void* const library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    void* const function = library != nullptr ? dlsym(library, "cudaGetLastError") : nullptr;
    if (function == nullptr) continue;
    last_error_functions_.push_back(reinterpret_cast<cudaError_t (*)()>(function));
  }
}

cudaError_t ImportedFrameworks::take_launch_error() const {
  cudaError_t found = cudaSuccess;
  for (const auto take : last_error_functions_) {
    if (const cudaError_t error = take(); error != cudaSuccess) found = error;
  }
  return found;
}

void bind_allocator(nb::module_& module) {
  nb::class_<Allocator>(module, "Allocator")
      .def_ro("device", &Allocator::device)
      .def("allocate", &Allocator::allocate)
      .def("serve_numpy", [](const Allocator& self) { return divert_numpy(*self.allocations); });
  module.def("restore_numpy", restore_numpy);
  module.def("allocate_for_graph", allocate_for_graph);
}

}  // namespace warpgauge::python
