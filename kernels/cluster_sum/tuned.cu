// Each block adds its share of the items to bins of its own in shared memory, and then adds those
// to the totals. The kernels differ in how the clusters are fitted to the bins.

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "cluster_sum/batches.cuh"
#include "cluster_sum/bins.cuh"
#include "cluster_sum/narrow_bins.cuh"
#include "cluster_sum/tiles.cuh"
#include "cluster_sum/totals.cuh"
#include "clusters/partition.hpp"

namespace warpgauge::cluster_sum {
namespace {

/// For so few items that the time is all latency. Each block reads all of them, and writes the
/// totals of its own slice of the clusters. So nothing must be cleared, and one launch does it all.
__global__ void __launch_bounds__(bin_threads)
    sum_few(Items<Device> items, Totals<std::int64_t> totals, BinLayout layout) {
  extern __shared__ double memory[];
  const Word first_cluster = blockIdx.x * layout.bins;
  Bins<std::int64_t> bins(memory, layout, totals);
  fill_bins<short_rows>(bins, items, {0, items.size()}, first_cluster);
  bins.for_each_bin([&](int bin, Word count, std::int64_t sum) {
    if (first_cluster + bin < totals.counts.size()) totals.set(first_cluster + bin, count, sum);
  });
}

/// For clusters that fit the bins, or do so in a few slices. The blocks of all slices read the
/// same items at about the same time, so that only the first goes past the L2 cache. They take
/// the batches in turns, so that sorted keys give all blocks the same work.
template <class AnyBins, int Rows>
__global__ void __launch_bounds__(bin_threads)
    sum_slices(Items<Device> items, Totals<typename AnyBins::Sum> totals, BinLayout layout) {
  extern __shared__ double memory[];
  const Word first_cluster = blockIdx.x * layout.bins;
  AnyBins bins(memory, layout, totals.from(first_cluster));
  fill_bins<Rows>(bins, items, {0, items.size()}, first_cluster, {blockIdx.y, gridDim.y});
  bins.flush();
}

/// For items that are partitioned so that each part's clusters fit the bins. The blocks take equal
/// shares of the items and not whole parts, which skewed keys would make unequal.
template <class Sum>
__global__ void __launch_bounds__(bin_threads)
    sum_parts(Items<Device> items, clusters::ConstWords<Device> offsets, Totals<Sum> totals,
              BinLayout layout) {
  extern __shared__ double memory[];
  const Range share = share_of(items.size(), blockIdx.x, gridDim.x);
  for (std::int64_t first = share.first; first < share.end();) {
    const Word part = items.keys[first] / layout.bins;
    const std::int64_t end = min(share.end(), std::int64_t{offsets[part + 1]});
    Bins<Sum> bins(memory, layout, totals.from(part * layout.bins));
    fill_bins(bins, items, {first, end - first}, part * layout.bins);
    bins.flush();
    __syncthreads();
    first = end;
  }
}

/// For few items in each cluster, where most bins would be used once. A bin belongs to the first
/// cluster that asks for it, and the others go straight to the totals. A hot cluster, whose global
/// atomics would queue, is nearly sure to get one.
template <class Sum, int Threads>
__global__ void __launch_bounds__(Threads)
    sum_cached(Items<Device> items, Totals<Sum> totals, int items_per_block) {
  constexpr BinLayout layout{.bins = 2 * Threads, .replica_bits = 0};
  __shared__ double memory[layout.slots_and_spares() * Bins<Sum>::bytes_per_slot / sizeof(double)];
  __shared__ Word owners[layout.bins];
  const std::int64_t first = std::int64_t{blockIdx.x} * items_per_block;
  const int count = static_cast<int>(min(items.size() - first, std::int64_t{items_per_block}));
  const auto load = [&](int row_start) {
    const int i = row_start + static_cast<int>(threadIdx.x);
    return i < count ? uint2{items.keys[first + i], items.values[first + i]} : uint2{no_key, 0};
  };
  uint2 next = load(0);
  Bins<Sum> bins(memory, layout, totals);
  bins.clear();
  for (int bin = threadIdx.x; bin < layout.bins; bin += Threads) owners[bin] = no_key;
  __syncthreads();

#pragma unroll 1
  for (int row_start = 0; row_start < count; row_start += Threads) {
    const auto [key, value] = next;
    next = load(row_start + Threads);
    Word bin = no_key;
    if (key != no_key) {
      const Word owner = atomicCAS(&owners[key % layout.bins], no_key, key);
      if (owner == no_key || owner == key) {
        bin = key % layout.bins;
      } else {
        totals.add(key, 1, widen<Sum>(value));
      }
    }
    bins.add({bin}, {value});
  }
  bins.flush([&](int bin) { return owners[bin]; });
}

/// Float bins take longer than a second launch does. From mapped memory, each block would fetch
/// the items over PCIe again.
bool suits_one_launch(const Io<Device>& io, const Params& params) {
  return params.type == ClusterSum::Type::i32 && io.clusters.size() <= 1 << 13 &&
         io.counts.size() <= 1 << 15 && !clusters::is_on_host(io.clusters);
}

void in_one_launch(const Io<Device>& io, Context<Device>& context) {
  using IntBins = Bins<std::int64_t>;
  const Items<Device> items{clusters::as_words(io.clusters), clusters::as_words(io.int_values)};
  const Totals<std::int64_t> totals{io.counts, io.int_sums};
  constexpr std::int64_t most_blocks = 32;
  constexpr std::int64_t least_bins = 64;
  const std::int64_t k = totals.counts.size();
  const std::int64_t bins = std::max(std::min(k, least_bins), ceil_div(k, most_blocks));
  const unsigned blocks = blocks_for(k, bins);
  const BinLayout layout = layout_for<IntBins>(bins, items.size(), context);
  launch(sum_few, grid_for<IntBins>(blocks, layout), context, items, totals, layout);
}

template <class AnyBins>
unsigned slices_for(std::int64_t k, const Context<Device>& context) {
  return blocks_for(k, most_slots<AnyBins>(context));
}

template <class AnyBins>
auto* slices_kernel(std::int64_t n) {
  return n < 1 << 24 ? sum_slices<AnyBins, short_rows> : sum_slices<AnyBins, long_rows>;
}

template <class AnyBins>
void in_slices(Items<Device> items, Totals<typename AnyBins::Sum> totals,
               Context<Device>& context) {
  const unsigned slices = slices_for<AnyBins>(totals.counts.size(), context);
  const unsigned shares = shares_for(items.size(), slices, context);
  const BinLayout layout =
      layout_for<AnyBins>(ceil_div(totals.counts.size(), slices), items.size() / shares, context);
  auto* kernel = slices_kernel<AnyBins>(items.size());
  if constexpr (std::is_same_v<AnyBins, Bins<double>>) {
    // With four replicas, guarding against crowds already costs more than it saves.
    if (layout.replicas() >= 4) kernel = slices_kernel<Bins<double, Crowding::low>>(items.size());
  }
  launch(kernel, grid_for<AnyBins>({slices, shares}, layout), context, items, totals, layout);
}

template <class Sum>
void in_parts(Items<Device> items, Totals<Sum> totals, int shift, Context<Device>& context) {
  const clusters::Partition parts{
      .keys = items.keys,
      .payloads = items.values,
      .shift = shift,
      .offsets = context.scratch<Word>(clusters::parts_for(totals.counts.size(), shift) + 1),
      .keys_out = context.scratch<Word>(items.size()),
      .payloads_out = context.scratch<Word>(items.size())};
  clusters::partition(parts, context);

  const int blocks = context.gpu().multiprocessors;
  const BinLayout layout{.bins = 1 << shift, .replica_bits = 0};
  launch(sum_parts<Sum>, grid_for<Bins<Sum>>(blocks, layout), context,
         Items<Device>{parts.keys_out, parts.payloads_out}, parts.offsets, totals, layout);
}

template <class Sum>
void through_cache(Items<Device> items, Totals<Sum> totals, Context<Device>& context) {
  // Each block adds once more to a hot cluster, so small ones pay only while they fill the GPU.
  constexpr unsigned small_block = 256;
  constexpr unsigned large_block = 512;
  const bool has_few_items = ceil_div(items.size(), small_block) <= context.gpu().multiprocessors;
  const unsigned threads = has_few_items ? small_block : large_block;
  auto* kernel = has_few_items ? sum_cached<Sum, small_block> : sum_cached<Sum, large_block>;

  const int resident = resident_blocks(kernel, threads, 0, context);
  const std::int64_t rows = ceil_div(ceil_div(items.size(), threads), resident);
  const auto items_per_block = static_cast<int>(rows * threads);
  launch(kernel, {blocks_for(items.size(), items_per_block), threads}, context, items, totals,
         items_per_block);
}

/// Chooses a kernel that adds to the totals. The limits are the sizes at which two of them are
/// equally fast on an H100.
template <class Sum>
void add_up(Items<Device> items, Totals<Sum> totals, Context<Device>& context) {
  constexpr std::int64_t least_items_for_slices = std::is_integral_v<Sum> ? 1 << 14 : 1 << 17;
  constexpr std::int64_t least_items_for_parts = 3 << 19;
  constexpr std::int64_t most_clusters_per_item = 16;
  // More slices would still suit uniform keys, but with a hot cluster one slice does all the work.
  constexpr unsigned most_slices = 2;
  constexpr unsigned most_narrow_slices = 3;

  const std::int64_t n = items.size();
  const std::int64_t k = totals.counts.size();
  const bool enough_for_slices =
      n >= std::clamp<std::int64_t>(32 * k, least_items_for_slices, 1 << 18);
  if (enough_for_slices && slices_for<Bins<Sum>>(k, context) <= most_slices) {
    in_slices<Bins<Sum>>(items, totals, context);
    return;
  }
  if constexpr (std::is_integral_v<Sum>) {
    if (enough_for_slices && slices_for<NarrowBins>(k, context) <= most_narrow_slices) {
      in_slices<NarrowBins>(items, totals, context);
      return;
    }
  }
  const int shift = floor_log2(most_slots<Bins<Sum>>(context));
  if (n < least_items_for_parts || k > most_clusters_per_item * n) {
    through_cache(items, totals, context);
  } else if (clusters::parts_for(k, shift) <= Tiles::most_parts) {
    in_tiles(items, totals, shift, context);
  } else {
    in_parts(items, totals, shift, context);
  }
}

}  // namespace

void tuned(Io<Device> io, const Params& params, Context<Device>& context) {
  // So few atomics queue on a hot cluster for about as long as bins take to clear and flush.
  constexpr std::int64_t most_items_without_bins = 1 << 12;
  if (suits_one_launch(io, params)) {
    in_one_launch(io, context);
  } else if (io.clusters.size() <= most_items_without_bins) {
    naive(io, params, context);
  } else {
    accumulate(io, params, context,
               [&](Items<Device> items, auto totals) { add_up(items, totals, context); });
  }
}

}  // namespace warpgauge::cluster_sum
