#pragma once

#include "warpgauge/core/context.hpp"
#include "warpgauge/core/problems/cluster_sum.hpp"

namespace warpgauge::cluster_sum {

template <class Space>
using Io = ClusterSum::Io<Space>;
using Params = ClusterSum::Params;

// For every variant, ids must be in [0, k) and n below 2^32. workspace.hpp says how to call them.

/// Two global atomics for each item.
void naive(Io<Device> io, const Params& params, Context<Device>& context);

/// Groups the items, and then adds up each cluster in a halving tree.
void grouped(Io<Device> io, const Params& params, Context<Device>& context);

/// `sort_by_key` and `reduce_by_key`.
template <class Space>
void with_thrust(Io<Space> io, const Params& params, Context<Space>& context);

/// `DeviceRadixSort` on the key bits in use, and `DeviceReduce::ReduceByKey`.
void with_cub(Io<Device> io, const Params& params, Context<Device>& context);

/// Bins private to a block, in shared memory. Programs should call this one.
void tuned(Io<Device> io, const Params& params, Context<Device>& context);

/// Each float sum is the exact sum, rounded once to the nearest float64 with ties to even. So its
/// bits are the same for any order of the items and on any GPU. A sum of zero is +0. A cluster with
/// infinities of one sign sums to that infinity. One with a NaN, or with infinities of both signs,
/// sums to the NaN 0x7ff8000000000000. Integer sums are those of `tuned`.
///
/// A context with fewer than `params.n` items is taken for a chunk. Chunks must come in order, each
/// once the one before is finished, and with the same arena, or this throws Unsupported. Each gives
/// its own counts. The last gives the float sums of all the chunks, and the others give zeros.
void reproducible(Io<Device> io, const Params& params, Context<Device>& context);

}  // namespace warpgauge::cluster_sum
