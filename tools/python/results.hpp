#pragma once

#include <nanobind/nanobind.h>

namespace warpgauge::python {

/// Adds the class `Results`.
void bind_results(nanobind::module_& module);

}  // namespace warpgauge::python
