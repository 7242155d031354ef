#pragma once

#include "trial/checked_calls.hpp"

namespace warpgauge::bench {

/// Throws WrongResult if a call on any of the GPU's paths leaves another stream at work.
void check_nothing_is_left_running(CheckedCalls& calls);

/// Throws WrongResult if the variant's work runs ahead of its stream, or goes on past its end. The
/// first dataset must be loaded, and is again afterwards.
void check_order_on_stream(CheckedCalls& calls);

/// The same after the samples. A variant may change its ways after some calls, as one that builds a
/// graph of its own does.
void check_order_again(CheckedCalls& calls);

}  // namespace warpgauge::bench
