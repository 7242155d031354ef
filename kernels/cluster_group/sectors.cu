// Each pass counts its parts, scans the counts, and scatters.

#include <algorithm>
#include <cstdint>

#include "cluster_group/count.cuh"
#include "cluster_group/passes.cuh"
#include "cluster_group/scatter.cuh"
#include "cluster_group/sectors.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::cluster_group {
namespace {

using clusters::Counters;

/// Turns the parts' counts into offsets, and moves the items there.
template <class AnyPass>
void scatter(const AnyPass& pass, const Counters& counts, const Context<Device>& context) {
  const std::int64_t parts = pass.offsets.size() - 1;
  const Words<Device> places = context.scratch<Word>(2 * parts);
  const Taken taken{.front = places.subview(0, parts), .back = places.subview(parts, parts)};
  counts.scan_from(0, context);
  // This comes after the scan, which can start early only right behind a kernel.
  clear(places, context);
  const unsigned blocks = context.gpu().multiprocessors;
  launch(scatter_sectors<AnyPass>, {blocks, block_threads, sizeof(Stage)}, context, pass, taken);
}

template <class AnyPass>
void count_and_scatter(const AnyPass& pass, const Context<Device>& context) {
  const Counters counts(pass.offsets, context);
  const unsigned blocks = 2 * context.gpu().multiprocessors;
  launch(count_for_one_pass<AnyPass>, {blocks, block_threads}, context, pass);
  scatter(pass, counts, context);
}

void run_two_passes(const KeyPass& first, const PackedPass& second,
                    const Context<Device>& context) {
  const std::int64_t k = second.offsets.size() - 1;
  const std::int64_t counters_in_a_block =
      (context.gpu().shared_memory_per_block - sizeof(BinCounts)) / sizeof(Word);
  const auto shares = static_cast<unsigned>(ceil_div(k, counters_in_a_block));
  // On an H100, one count stops paying once it reads the keys three times. It also stops paying for
  // small clusters, because every block must then add many counters to those in global memory.
  if (shares > 2 || first.input.size() < 128 * k) {
    count_and_scatter(first, context);
    count_and_scatter(second, context);
    return;
  }

  const Counters piece_counts(first.offsets, context);
  const Counters cluster_counts(second.offsets, context);
  const auto share = static_cast<Word>(ceil_div(k, shares));
  const dim3 blocks(std::max(1U, context.gpu().multiprocessors / shares), shares);
  launch(count_for_both_passes, {blocks, block_threads, share * sizeof(Word)}, context, first,
         second.offsets, share);
  scatter(first, piece_counts, context);
  scatter(second, cluster_counts, context);
}

}  // namespace

bool suits_sectors(const clusters::Partition& job, const Context<Device>& context) {
  if (static_cast<int>(sizeof(Stage)) > context.gpu().shared_memory_per_block) return false;

  // At these limits the two partitions are about equally fast on an H100. With fewer clusters the
  // runs are long anyway, and with more of them the second pass's pieces are too short.
  const std::int64_t n = job.keys.size();
  const std::int64_t k = job.parts();
  if (n < 1 << 23) return false;
  if (k <= clusters::most_parts_in_one_pass) return k > 128 && k <= most_bins;
  return k <= 1 << 19 && k <= n / 32;
}

void group_in_sectors(const clusters::Partition& job, const Context<Device>& context) {
  const std::int64_t n = job.keys.size();
  const std::int64_t k = job.parts();
  if (k <= most_bins) {
    count_and_scatter(KeyPass{{job.keys, job.payloads_out, job.offsets, static_cast<Word>(k)}},
                      context);
    return;
  }

  const int low_bits = clusters::key_bits(k) / 2;
  const int index_bits = 32 - low_bits;
  const auto segments = static_cast<Word>(clusters::parts_for(n, index_bits));
  const auto high_bins = static_cast<Word>(clusters::parts_for(k, low_bits));
  const Words<Device> packed = context.scratch<Word>(n);
  const Words<Device> piece_offsets = context.scratch<Word>(high_bins * segments + 1);
  const KeyPass first{{.input = job.keys,
                       .output = packed,
                       .offsets = piece_offsets,
                       .bins = high_bins,
                       .shift = low_bits,
                       .index_bits = index_bits,
                       .segments = segments}};
  const PackedPass second{{.input = packed,
                           .output = job.payloads_out,
                           .offsets = job.offsets,
                           .bins = 1U << low_bits,
                           .shift = index_bits,
                           .index_bits = index_bits,
                           .segments = segments},
                          piece_offsets};
  run_two_passes(first, second, context);
}

}  // namespace warpgauge::cluster_group
