#pragma once

#include "trial/checked_calls.hpp"

namespace warpgauge::bench {

/// For a graph that nobody asked for. If its replays are wrong again and again, this throws a
/// failure with the cause `wrong_in_graph`, and the case can start afresh with no graph.
void check_replays(CheckedCalls& calls);

}  // namespace warpgauge::bench
