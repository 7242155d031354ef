#pragma once

#include <cstdint>

#include "warpgauge/kernels/cluster_group.hpp"
#include "warpgauge/kernels/cluster_sum.hpp"
#include "warpgauge/kernels/compact.hpp"
#include "warpgauge/kernels/hex_skew.hpp"
#include "warpgauge/kernels/host_runner.hpp"
#include "warpgauge/kernels/overlap.hpp"
#include "warpgauge/kernels/overlap_polygon.hpp"
#include "warpgauge/kernels/ring.hpp"

// One call for each workload on host memory, such as std::vectors. Each runs `tuned` on the GPU
// through a HostRunner, and returns once the outputs are there.
//
// The outputs are yours, and must have their full length already. `params.n` is taken from the
// views, and so is whatever else they show. This input is not trusted: a wrong length or an id out
// of range is a UsageError, and nothing has been written then.

namespace warpgauge {

namespace compact {
/// Returns how many points stayed. The outputs are as long as the inputs, and `io.count` is not
/// used.
std::int64_t call(HostRunner& runner, Io<Host> io, Params params);
}  // namespace compact

namespace cluster_sum {
/// `k` is the length of `io.counts`. Give either the int or the float values and sums.
void call(HostRunner& runner, Io<Host> io);
/// The same with `reproducible`, whose bits do not depend on the path or on the chunks.
void call_reproducible(HostRunner& runner, Io<Host> io);
}  // namespace cluster_sum

namespace cluster_group {
/// `io.offsets` has k + 1 elements. This workload cannot be cut into chunks, so it must fit the
/// GPU.
void call(HostRunner& runner, Io<Host> io);
}  // namespace cluster_group

namespace hex_skew {
/// `params` gives the layout and the metric, and for a grid, its section.
void call(HostRunner& runner, Io<Host> io, Params params);
}  // namespace hex_skew

namespace ring {
void call(HostRunner& runner, Io<Host> io, Params params);
}  // namespace ring

namespace overlap {
/// Each polygon takes `vertices` slots, and must be convex. Nothing here checks its shape.
void call(HostRunner& runner, Io<Host> io, int vertices);
}  // namespace overlap

namespace overlap_polygon {
/// As `overlap::call`.
void call(HostRunner& runner, Io<Host> io, int vertices);
}  // namespace overlap_polygon

}  // namespace warpgauge
