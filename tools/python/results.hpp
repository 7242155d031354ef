#pragma once

#include <nanobind/nanobind.h>

#include "warpgauge/core/results.hpp"

namespace warpgauge::python {

/// With the digits that results.json keeps, so that loading or pickling changes no figure.
core::Results as_stored(const core::Results& results);

/// Adds the classes `Results` and `Gate`, and the functions that write reports.
void bind_results(nanobind::module_& module);

}  // namespace warpgauge::python
