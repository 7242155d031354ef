#pragma once

#include "interpreter.hpp"
#include "problem/allocations.hpp"

namespace warpgauge::python {

/// Makes this thread's new NumPy arrays take their memory from `allocations`. Returns the handler
/// that NumPy had, which `restore_numpy` must get before those go.
nb::object divert_numpy(bench::Allocations& allocations);
void restore_numpy(nb::handle handler);

}  // namespace warpgauge::python
