#pragma once

#include "interpreter.hpp"

namespace warpgauge::python {

void bind_verification(nb::module_& module);

}  // namespace warpgauge::python
