#pragma once

#include <span>

#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::bench {

/// Whether a kernel gets an argument that moves by one step from each call to the next, as the base
/// of a ticket or the goal of a barrier does. `nodes` are those of all the calls, in order. Before
/// CUDA 12.4 a driver cannot tell.
bool passes_a_counter(std::span<const cudaGraphNode_t> nodes, int calls);

}  // namespace warpgauge::bench
