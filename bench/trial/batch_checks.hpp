#pragma once

#include "trial/checked_calls.hpp"

// Whether a batch that nobody asked for can stand for the variant's calls. If not, each throws a
// failure on which `with_plainer_launch` lets the case start afresh.

namespace warpgauge::bench {

/// The graph's replays must be right, on the first input and on fresh input.
void check_replays(CheckedCalls& calls);

/// A function could tell the last call of a batch by its arrays, and save its work in the others.
/// So one of those must be right too.
void check_earlier_call(CheckedCalls& calls);

}  // namespace warpgauge::bench
