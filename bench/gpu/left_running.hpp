#pragma once

#include "gpu/host_side.hpp"

namespace warpgauge::bench {

/// How long other streams work on after the call's own is done, or zero if that is within the
/// noise. The call's stream first spins for the head start, which keeps the host out of the reading
/// but hides as much work that does not wait for that stream.
double seconds_left_running(const RepeatableCall& call, double head_start_seconds);

}  // namespace warpgauge::bench
