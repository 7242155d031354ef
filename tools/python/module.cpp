#include "comparison.hpp"
#include "results.hpp"
#include "verification.hpp"

NB_MODULE(_native, module) {
  // Frameworks and tracebacks keep objects until the interpreter ends, which is no leak of ours.
  nanobind::set_leak_warnings(false);
  warpgauge::python::bind_results(module);
  warpgauge::python::bind_allocator(module);
  warpgauge::python::bind_comparison(module);
  warpgauge::python::bind_verification(module);
}
