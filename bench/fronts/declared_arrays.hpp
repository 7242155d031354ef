#pragma once

#include <span>

#include "problem/array.hpp"
#include "warpgauge/detail/launchers.hpp"

namespace warpgauge::bench {

/// The arrays among the arguments of `compare`: the caller's own, or generated ones. One that makes
/// no sense is a UsageError. With `has_gpu`, the caller's may be in device memory.
Arrays arrays_declared(std::span<const detail::DeclaredArray> declared, bool has_gpu);

}  // namespace warpgauge::bench
