// Grouping is a radix partition on all the key bits. A small input is faster with a global atomic
// for each item, above all if the partition would take several passes. A large one with many
// clusters is faster with a partition that writes only whole sectors.

#include <cstdint>

#include "block/early_start.cuh"
#include "cluster_group/sectors.hpp"
#include "clusters/device_output.hpp"
#include "clusters/partition.hpp"
#include "clusters/pass.cuh"
#include "warpgauge/kernels/cluster_group.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::cluster_group {
namespace {

using clusters::Partition;
using clusters::Word;
using clusters::Words;

__global__ void rank_items(Partition job, Words<Device> ranks) {
  block::let_next_kernel_start();
  block::wait_for_earlier_kernels();
  const std::int64_t i = thread_item();
  const unsigned lanes = __ballot_sync(block::all_lanes, i < ranks.size());
  if (i < ranks.size()) ranks[i] = clusters::take_place(job.offsets.data(), job.keys[i], lanes);
}

__global__ void place_items(Partition job, Words<Device> ranks) {
  block::wait_for_earlier_kernels();
  const std::int64_t i = thread_item();
  if (i < ranks.size()) job.payloads_out[job.offsets[job.keys[i]] + ranks[i]] = i;
}

void one_by_one(const Partition& job, const Context<Device>& context) {
  const Words<Device> ranks = context.scratch<Word>(job.keys.size());
  const clusters::Counters counts(job.offsets, context);
  const Grid grid = block::starting_early(thread_per_item(ranks.size()), context);
  launch(rank_items, grid, context, job, ranks);
  counts.scan_from(0, context);
  launch(place_items, grid, context, job, ranks);
}

/// At these sizes the two methods are equally fast on an H100.
bool too_small_for_passes(std::int64_t n, std::int64_t k) {
  if (k <= clusters::most_parts_in_one_pass) return n <= 1 << 11;
  return n <= (2 * k >= n ? 3 << 19 : 1 << 19);
}

}  // namespace

void tuned(Io<Device> io, const Params& params, Context<Device>& context) {
  const clusters::DeviceOutput offsets(io.offsets, context);
  const clusters::DeviceOutput indices(io.indices, context);
  const Partition job{.keys = clusters::as_words(io.clusters),
                      .offsets = offsets.view(),
                      .payloads_out = indices.view()};
  if (too_small_for_passes(io.clusters.size(), params.k)) {
    one_by_one(job, context);
  } else if (suits_sectors(job, context)) {
    group_in_sectors(job, context);
  } else {
    clusters::partition(job, context);
  }
  offsets.deliver(context);
  indices.deliver(context);
}

}  // namespace warpgauge::cluster_group
