#pragma once

#include "problem/array_problem.hpp"

namespace warpgauge::bench {

/// Watches the reference, and makes each argument that it writes an output. That is `in_out`,
/// unless nothing depends on what it held before. Exceptions on the caller's own arrays get
/// through.
ArrayTask with_written_arguments(MemorySystem& memory, ArrayTask task);

}  // namespace warpgauge::bench
