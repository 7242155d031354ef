// Turns Python's arrays, functions and exceptions into the library's, and back.

#include <bit>
#include <exception>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "arrays/comparison.hpp"
#include "results.hpp"
#include "warpgauge/bench/supervisor.hpp"

namespace warpgauge::python {
namespace {

namespace nb = nanobind;
using namespace bench;

nb::object helper(const char* name) { return nb::module_::import_("warpgauge._calls").attr(name); }

/// Runs Python code. Its exception goes on as one that the library understands, with the original
/// nested inside. One that is no Exception, such as KeyboardInterrupt, ends the comparison.
auto in_python(const auto& work) {
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) std::throw_with_nested(Interrupted(0, "interrupted"));
    const auto message = nb::cast<std::string>(helper("describe")(error.value()));
    std::throw_with_nested(std::runtime_error(message));
  }
}

ElementInfo::Kind kind_of(nb::dlpack::dtype type) {
  using Code = nb::dlpack::dtype_code;
  using Kind = ElementInfo::Kind;
  if (type.lanes != 1) return Kind::other;
  switch (static_cast<Code>(type.code)) {
    case Code::Bool:
      return Kind::boolean;
    case Code::Int:
      return Kind::signed_integer;
    case Code::UInt:
      return Kind::unsigned_integer;
    case Code::Float:
    case Code::Complex:
      return Kind::floating;
    case Code::Bfloat:
      return Kind::bfloat;
    default:
      return Kind::other;
  }
}

Array to_array(const std::string& name, nb::handle value) {
  nb::ndarray<nb::ro> view;
  if (!nb::try_cast(value, view)) helper("refuse_unreadable")(name, value);
  nb::ndarray<> writable;
  const bool is_on_gpu = view.device_type() == nb::device::cuda::value ||
                         view.device_type() == nb::device::cuda_managed::value;
  // A complex number is compared as its two parts, along one more dimension.
  const bool is_complex = view.dtype().code == static_cast<int>(nb::dlpack::dtype_code::Complex);
  const int parts = is_complex ? 2 : 1;
  const int bytes = view.dtype().bits * view.dtype().lanes / 8 / parts;
  if (bytes == 0) throw UsageError(name + " has elements of less than a byte");

  Array array{.name = name,
              .data = static_cast<std::byte*>(const_cast<void*>(view.data())),
              .element = element_type(kind_of(view.dtype()), bytes),
              .memory = is_on_gpu ? Memory::device : Memory::pageable,
              .is_writable = nb::try_cast(value, writable),
              .owner = std::make_shared<nb::ndarray<nb::ro>>(view)};
  for (std::size_t i = 0; i < view.ndim(); ++i) {
    array.axes.push_back({static_cast<std::int64_t>(view.shape(i)), view.stride(i) * parts});
  }
  if (is_complex) array.axes.push_back({parts, 1});
  return array;
}

/// From a dict of arrays by their names.
Arrays to_arrays(const nb::object& named) {
  Arrays arrays;
  for (const auto& [name, value] : nb::cast<nb::dict>(named)) {
    arrays.push_back(to_array(nb::cast<std::string>(name), value));
  }
  return arrays;
}

Returned call_variant(const nb::object& function, const nb::tuple& arguments) {
  return [returned = in_python([&] { return function(*arguments); })] {
    return in_python([&] { return to_arrays(helper("output_arrays")(returned, "the variant")); });
  };
}

Arrays call_reference(const nb::object& reference, const nb::tuple& arguments,
                      Precision precision) {
  return in_python([&] {
    const nb::object call_in = nb::module_::import_("warpgauge._precision").attr("call_in");
    const nb::object returned = call_in(precision, reference, arguments);
    return to_arrays(helper("output_arrays")(returned, "the reference"));
  });
}

void add_task(ArrayComparison& comparison, const std::string& name, const nb::tuple& arguments,
              const nb::dict& variants, const nb::object& reference, std::optional<double> bytes,
              double flops) {
  ArrayTask task{
      .name = name,
      .inputs = to_arrays(helper("input_arrays")(arguments)),
      .reference = [=](Precision wanted) { return call_reference(reference, arguments, wanted); },
      .bytes = bytes,
      .flops = flops};
  for (const auto& [variant, function] : variants) {
    const auto call = [arguments, function = nb::borrow(function)] {
      return call_variant(function, arguments);
    };
    task.variants.push_back({nb::cast<std::string>(variant), call});
  }
  comparison.tasks.push_back(std::move(task));
}

core::Results run(ArrayComparison& comparison, std::uintptr_t stream) {
  comparison.stream = std::bit_cast<cudaStream_t>(stream);
  // No Python code runs while a graph is replayed, so nothing else would notice a Ctrl-C.
  comparison.attend = [] {
    in_python([] {
      if (PyErr_CheckSignals() != 0) nb::raise_python_error();
    });
  };
  try {
    return compare_arrays(comparison);
  } catch (const std::exception& error) {
    std::rethrow_if_nested(error);
    throw;
  }
}

/// It is never destroyed, since the frameworks' allocators remember the streams that they have
/// seen.
std::uintptr_t new_stream(int device) {
  cudaStream_t stream = nullptr;
  check(cudaSetDevice(device), "choosing the device");
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return std::bit_cast<std::uintptr_t>(stream);
}

void bind_comparison(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const UsageError& error) {
      PyErr_SetString(PyExc_ValueError, error.what());
    }
  });
  nb::enum_<Launch>(module, "Launch")
      .value("single", Launch::single)
      .value("stream", Launch::stream)
      .value("graph", Launch::graph);
  nb::enum_<Precision>(module, "Precision")
      .value("as_given", Precision::as_given)
      .value("in_float", Precision::in_float)
      .value("in_double", Precision::in_double);
  nb::class_<ArrayComparison>(module, "Comparison")
      .def(nb::init<>())
      .def_rw("name", &ArrayComparison::name)
      .def_rw("launch", &ArrayComparison::launch)
      .def_rw("cold_cache", &ArrayComparison::cold_cache)
      .def_rw("arithmetic", &ArrayComparison::arithmetic)
      .def_rw("device", &ArrayComparison::device)
      .def_rw("command_line", &ArrayComparison::command_line)
      .def("set_tolerance", [](ArrayComparison& comparison, double absolute, double relative,
                               double ulps) { comparison.tolerance = {absolute, relative, ulps}; })
      .def("add_task", add_task, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::arg())
      .def("run", run);
  module.def("new_stream", new_stream);
}

}  // namespace
}  // namespace warpgauge::python

NB_MODULE(_native, module) {
  warpgauge::python::bind_results(module);
  warpgauge::python::bind_comparison(module);
}
