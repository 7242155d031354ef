#pragma once

#include "warpgauge/kernels/cluster_group.hpp"
#include "warpgauge/kernels/cluster_sum.hpp"
#include "warpgauge/kernels/compact.hpp"
#include "warpgauge/kernels/hex_skew.hpp"
#include "warpgauge/kernels/overlap.hpp"
#include "warpgauge/kernels/overlap_polygon.hpp"
#include "warpgauge/kernels/ring.hpp"

// The CPU form of each workload's `tuned`, which uses all of the process's cores and needs no GPU.
// Each takes what its workload's header asks of every variant, and returns when the outputs are
// complete. Its context can be `Context<Host>({0, n}, arena)`, with an `Arena(allocate_host)` that
// is kept between calls.

namespace warpgauge {

/// The width of the vector instructions that these functions use: 512 (AVX-512), 256 (AVX2) or 128
/// (any other processor). The environment variable WARPGAUGE_VECTOR_BITS caps it. If that holds
/// anything but one of the three numbers, this and the functions below throw UsageError.
int cpu_vector_bits();

namespace compact {
void tuned_on_cpu(Io<Host> io, const Params& params, Context<Host>& context);
}

namespace cluster_sum {
void tuned_on_cpu(Io<Host> io, const Params& params, Context<Host>& context);
/// Has the contract of `reproducible`, and gives the same bits.
void reproducible_on_cpu(Io<Host> io, const Params& params, Context<Host>& context);
}  // namespace cluster_sum

namespace cluster_group {
void tuned_on_cpu(Io<Host> io, const Params& params, Context<Host>& context);
}

namespace hex_skew {
void tuned_on_cpu(Io<Host> io, const Params& params, Context<Host>& context);
}

namespace ring {
void tuned_on_cpu(Io<Host> io, const Params& params, Context<Host>& context);
}

namespace overlap {
void tuned_on_cpu(Io<Host> io, const Params& params, Context<Host>& context);
}

namespace overlap_polygon {
void tuned_on_cpu(Io<Host> io, const Params& params, Context<Host>& context);
}

}  // namespace warpgauge
