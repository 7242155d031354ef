#pragma once

#include "gpu/session.hpp"

namespace warpgauge::bench {

/// Flags a timed row on `device` whose time says more about the events or the cache than about the
/// variant, or is too short for the work that it declares.
void flag_misleading_time(core::Row& row, Launch launch, const Session& session);

/// Whether the GPU's memory could not have moved such a row's bytes in its time.
bool is_past_ceiling(const core::Row& row, const Session& session);

}  // namespace warpgauge::bench
