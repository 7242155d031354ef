// Float sums that are exact until one last rounding, and so the same in any order. As in `tuned`,
// blocks add items to bins in shared memory, but each bin is a 320-bit integer.

#include <algorithm>
#include <cstdint>

#include "cluster_sum/batches.cuh"
#include "cluster_sum/exact_bins.cuh"
#include "cluster_sum/exact_outputs.hpp"
#include "clusters/partition.hpp"

namespace warpgauge::cluster_sum {
namespace {

using ExactTotals = View<ExactSum, Device>;

/// Adds one share of the items to the totals of one slice of the clusters.
__global__ void __launch_bounds__(bin_threads)
    add_exact_slices(Items<Device> items, ExactTotals totals, BinLayout layout) {
  extern __shared__ uint4 exact_memory[];
  const ExactBins bins(exact_memory, layout);
  const Word first_cluster = blockIdx.x * layout.bins;
  fill_bins(bins, items, share_of(items.size(), blockIdx.y, gridDim.y), first_cluster);
  bins.flush(totals.data() + first_cluster);
}

__global__ void round_totals(ExactTotals totals, ExactOutputs<Device> outputs) {
  const std::int64_t cluster = thread_item();
  if (cluster < outputs.size()) outputs.write(cluster, totals[cluster]);
}

void in_exact_slices(Items<Device> items, const ExactOutputs<Device>& outputs, unsigned slices,
                     Context<Device>& context) {
  const ExactTotals totals = context.scratch<ExactSum>(outputs.size());
  clear(totals, context);
  const unsigned shares = shares_for(items.size(), slices, context);
  const BinLayout layout =
      layout_for<ExactBins>(ceil_div(outputs.size(), slices), items.size() / shares, context);
  launch(add_exact_slices, grid_for<ExactBins>({slices, shares}, layout), context, items, totals,
         layout);
  launch(round_totals, thread_per_item(outputs.size()), context, totals, outputs);
}

/// Items that are partitioned so that each part's clusters fit the bins. Exact totals for all
/// clusters would take four times the outputs' memory, so one block sums a whole part and rounds it
/// straight from its bins. Only a part that is too long for that has totals in global memory.
struct ExactParts {
  Items<Device> items;
  clusters::ConstWords<Device> offsets;
  BinLayout layout;
  std::int64_t share;  // the most items that one block takes
  ExactTotals long_totals;

  __device__ Word size() const { return static_cast<Word>(offsets.size() - 1); }

  __device__ Range items_of(Word part) const {
    return {offsets[part], offsets[part + 1] - offsets[part]};
  }

  __device__ bool is_long(Range part) const { return part.count > share; }

  /// No two long parts can start in the same share, so its number serves as theirs.
  __device__ ExactSum* totals_of(Range long_part) const {
    return &long_totals[long_part.first / share * layout.bins];
  }
};

/// Each block takes one share of the items. A long part cannot lie inside a share, so only the
/// parts at its two ends can be long.
__global__ void __launch_bounds__(bin_threads) add_long_parts(ExactParts parts) {
  extern __shared__ uint4 exact_memory[];
  const ExactBins bins(exact_memory, parts.layout);
  const std::int64_t first = blockIdx.x * parts.share;
  const std::int64_t end = min(first + parts.share, parts.items.size());
  const Word first_part = parts.items.keys[first] / parts.layout.bins;
  const Word last_part = parts.items.keys[end - 1] / parts.layout.bins;
  for (Word part = first_part; part <= last_part; part = max(part + 1, last_part)) {
    const Range whole = parts.items_of(part);
    if (!parts.is_long(whole)) continue;
    const std::int64_t from = max(first, whole.first);
    fill_bins(bins, parts.items, {from, min(end, whole.end()) - from}, part * parts.layout.bins);
    bins.flush(parts.totals_of(whole));
    __syncthreads();
  }
}

/// Adds the items of a part that is not long. With many clusters most parts have only a few, and a
/// batch would be nearly all padding.
__device__ void add_short_part(const ExactBins& bins, const Items<Device>& items, Range part,
                               Word first_cluster) {
  __syncthreads();
  if (part.count >= Batch<long_rows>::block_items) {
    fill_bins(bins, items, part, first_cluster);
    return;
  }
  for (std::int64_t i = part.first + threadIdx.x; i < part.end(); i += bin_threads) {
    bins.add({items.keys[i] - first_cluster}, {items.values[i]});
  }
  __syncthreads();
}

__device__ void prefetch(const Word* word) {
  asm volatile("prefetch.global.L1 [%0];" ::"l"(__cvta_generic_to_global(word)));
}

/// Writes the outputs. The blocks take the parts in turns, and empty the bins as they read them.
__global__ void __launch_bounds__(bin_threads)
    round_parts(ExactParts parts, ExactOutputs<Device> outputs) {
  extern __shared__ uint4 exact_memory[];
  const ExactBins bins(exact_memory, parts.layout);
  bins.clear();
  Range next = parts.items_of(blockIdx.x);
  for (Word part = blockIdx.x; part < parts.size(); part += gridDim.x) {
    const Range own = next;
    next = parts.items_of(min(part + gridDim.x, parts.size() - 1));
    const Word first_cluster = part * parts.layout.bins;
    const bool is_long = parts.is_long(own);
    if (!is_long) add_short_part(bins, parts.items, own, first_cluster);

    if (threadIdx.x < next.count) {
      prefetch(&parts.items.keys[next.first + threadIdx.x]);
      prefetch(&parts.items.values[next.first + threadIdx.x]);
    }
    const auto size =
        static_cast<int>(min(outputs.size() - first_cluster, std::int64_t{parts.layout.bins}));
    for (int bin = threadIdx.x; bin < size; bin += bin_threads) {
      outputs.write(first_cluster + bin, is_long ? parts.totals_of(own)[bin] : bins.take(bin));
    }
  }
}

void in_exact_parts(Items<Device> items, const ExactOutputs<Device>& outputs,
                    Context<Device>& context) {
  const std::int64_t n = items.size();
  const int shift = floor_log2(most_slots<ExactBins>(context));
  const clusters::Partition partition{
      .keys = items.keys,
      .payloads = items.values,
      .shift = shift,
      .offsets = context.scratch<Word>(clusters::parts_for(outputs.size(), shift) + 1),
      .keys_out = context.scratch<Word>(n),
      .payloads_out = context.scratch<Word>(n)};
  if (n > 0) {
    clusters::partition(partition, context);
  } else {
    clear(partition.offsets, context);
  }

  // With 8 items for each bin, the long parts' totals take at most 6 bytes for each item.
  const BinLayout layout{.bins = 1 << shift, .replica_bits = 0};
  const std::int64_t share =
      std::max<std::int64_t>(8 * layout.bins, ceil_div(n, context.gpu().multiprocessors));
  const std::int64_t most_long_parts = n > share ? n / share : 0;
  const ExactParts parts{{partition.keys_out, partition.payloads_out},
                         partition.offsets,
                         layout,
                         share,
                         context.scratch<ExactSum>(most_long_parts * layout.bins)};
  if (most_long_parts > 0) {
    clear(parts.long_totals, context);
    launch(add_long_parts, grid_for<ExactBins>(blocks_for(n, share), layout), context, parts);
  }
  const unsigned blocks =
      std::min<unsigned>(context.gpu().multiprocessors, blocks_for(outputs.size(), layout.bins));
  launch(round_parts, grid_for<ExactBins>(blocks, layout), context, parts, outputs);
}

}  // namespace

void reproducible(Io<Device> io, const Params& params, Context<Device>& context) {
  if (params.type == ClusterSum::Type::i32) {
    tuned(io, params, context);  // Its integer sums are exact already.
    return;
  }
  constexpr unsigned most_slices = 2;
  const Items<Device> items{clusters::as_words(io.clusters), clusters::as_words(io.float_values)};
  const ExactOutputs<Device> outputs(io, params, context);
  const auto slices = static_cast<unsigned>(ceil_div(params.k, most_slots<ExactBins>(context)));
  if (slices <= most_slices) {
    in_exact_slices(items, outputs, slices, context);
  } else {
    in_exact_parts(items, outputs, context);
  }
}

}  // namespace warpgauge::cluster_sum
