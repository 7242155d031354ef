#pragma once

#include "warpgauge/detail/problem.hpp"

namespace warpgauge::bench {

/// Throws a UsageError if a workload's declarations of its buffers contradict each other.
void require_sound_buffers(const Problem& problem);

}  // namespace warpgauge::bench
