#pragma once

#include <exception>
#include <memory>

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include "warpgauge/bench/job.hpp"

// The engine runs without the GIL, since a callback on a stream may need it while the engine waits
// for the GPU. These are the ways back into Python.

namespace warpgauge::python {

namespace nb = nanobind;

/// A Python object that may be copied and dropped without the GIL.
using SharedObject = std::shared_ptr<nb::object>;

inline SharedObject share(nb::object object) {
  return {new nb::object(std::move(object)), [](nb::object* last) {
            const nb::gil_scoped_acquire gil;
            delete last;
          }};
}

/// A function in one of the package's files.
inline nb::object helper(const std::string& file, const char* name) {
  return nb::module_::import_(("warpgauge." + file).c_str()).attr(name);
}

/// Runs Python code. Its exception goes on as one that the engine understands, with the original
/// nested inside. One that is no Exception, such as KeyboardInterrupt, ends the comparison.
auto in_python(const auto& work) {
  const nb::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) {
      std::throw_with_nested(bench::Interrupted(0, "interrupted"));
    }
    if (nb::cast<bool>(helper("_frameworks", "is_out_of_memory")(error.value()))) {
      std::throw_with_nested(std::bad_alloc());
    }
    const auto message = nb::cast<std::string>(helper("_outputs", "describe")(error.value()));
    std::throw_with_nested(std::runtime_error(message));
  }
}

}  // namespace warpgauge::python
