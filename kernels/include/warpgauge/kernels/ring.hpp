#pragma once

#include "warpgauge/core/context.hpp"
#include "warpgauge/core/problems/ring.hpp"

namespace warpgauge::ring {

template <class Space>
using Io = Ring::Io<Space>;
using Params = Ring::Params;

// Every variant fills x and y with the points from `context.first()` on, of a ring of at most
// 2^38 points. workspace.hpp says how to call them.

/// A thread for each point, with the formula in float64.
void naive(Io<Device> io, const Params& params, Context<Device>& context);

/// `tabulate` on a zip iterator.
template <class Space>
void with_thrust(Io<Space> io, const Params& params, Context<Space>& context);

/// Two points for each thread, in 8-byte stores. Programs should call this one.
void tuned(Io<Device> io, const Params& params, Context<Device>& context);

}  // namespace warpgauge::ring
