#pragma once

#include <nanobind/nanobind.h>

#include "warpgauge/core/results.hpp"

namespace warpgauge::python {

/// Adds the class `Results`.
/// With the digits that results.json keeps, so that loading or pickling changes no figure.
core::Results as_stored(const core::Results& results);

void bind_results(nanobind::module_& module);

}  // namespace warpgauge::python
