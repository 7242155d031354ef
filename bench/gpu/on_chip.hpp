#pragma once

#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::bench {

/// The bytes that the next kernel finds where it has not written yet.
struct Leftovers {
  unsigned char in_shared_memory = 0xff;
  unsigned char in_variables = 0xff;  // registers and local memory
};

/// Queues kernels that leave these bytes on every SM. The hardware clears nothing between two
/// kernels, so a kernel that reads what it never wrote then meets them.
void dirty_on_chip_memory(cudaStream_t stream, Leftovers leftovers = {});

}  // namespace warpgauge::bench
