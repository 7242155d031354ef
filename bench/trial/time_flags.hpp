#pragma once

#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {

/// Flags a timed row on `device` whose time says more about the events or the cache than about the
/// variant, or is too short for the work that it declares.
void flag_misleading_time(core::Row& row, Launch launch, const core::Machine& machine,
                          const GpuTraits& gpu);

}  // namespace warpgauge::bench
