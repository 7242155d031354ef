#pragma once

#include "warpgauge/core/context.hpp"
#include "warpgauge/core/problems/compact.hpp"

namespace warpgauge::compact {

template <class Space>
using Io = Compact::Io<Space>;
using Params = Compact::Params;

// Every variant needs room for all the points in each output. workspace.hpp says how to call them.

/// Flag, scan and scatter, in separate launches.
void naive(Io<Device> io, const Params& params, Context<Device>& context);

/// `remove_copy_if` on zip iterators.
template <class Space>
void with_thrust(Io<Space> io, const Params& params, Context<Space>& context);

/// The same, through six `device_vector`s that are made and copied on each call.
void with_thrust_copying(Io<Device> io, const Params& params, Context<Device>& context);

/// `DeviceSelect::If`.
void with_cub(Io<Device> io, const Params& params, Context<Device>& context);

/// One pass with a decoupled look-back, or two on a small input. Programs should call this one.
void tuned(Io<Device> io, const Params& params, Context<Device>& context);

}  // namespace warpgauge::compact
