#pragma once

#include "warpgauge/core/context.hpp"
#include "warpgauge/core/problems/hex_skew.hpp"

namespace warpgauge::hex_skew {

template <class Space>
using Io = HexSkew::Io<Space>;
using Params = HexSkew::Params;

// Every variant fills `io.skewness`. Coordinates must be finite, and ids must name existing points.
// A grid past the limits in HexSkew is refused. workspace.hpp says how to call them.

/// A thread for each cell, in a 2D grid of 3D blocks.
void naive(Io<Device> io, const Params& params, Context<Device>& context);

/// `transform` over the cells' indices.
template <class Space>
void with_thrust(Io<Space> io, const Params& params, Context<Space>& context);

/// A grid's cells share their edges and faces; other cells get a thread each. Programs should call
/// this one.
void tuned(Io<Device> io, const Params& params, Context<Device>& context);

}  // namespace warpgauge::hex_skew
