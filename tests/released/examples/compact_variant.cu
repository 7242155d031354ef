// A variant of a built-in workload: count each block's points, scan the counts, and scatter.

#include <cub/block/block_scan.cuh>
#include <warpgauge/bench/workload.hpp>
#include <warpgauge/core/problems/compact.hpp>
#include <warpgauge/kernels/launch.cuh>

using namespace warpgauge;

namespace {

constexpr int threads = 256;
using Io = Compact::Io<Device>;
using Counts = View<std::int64_t, Device>;
using Scan = cub::BlockScan<std::int64_t, threads>;

__device__ bool stays(const Io& io, std::int64_t i, float threshold) {
  return i < io.x.size() && !(io.x[i] < threshold && io.y[i] < threshold && io.z[i] < threshold);
}

__global__ void count_blocks(Io io, float threshold, Counts counts) {
  const int kept = __syncthreads_count(stays(io, thread_item(), threshold) ? 1 : 0);
  if (threadIdx.x == 0) counts[blockIdx.x] = kept;
}

__global__ void scan_counts(Counts counts, Count<Device> total) {
  __shared__ Scan::TempStorage storage;
  std::int64_t carried = 0;
  for (std::int64_t i = threadIdx.x; i - threadIdx.x < counts.size(); i += threads) {
    std::int64_t before = 0;
    std::int64_t sum = 0;
    Scan(storage).ExclusiveSum(i < counts.size() ? counts[i] : 0, before, sum);
    if (i < counts.size()) counts[i] = carried + before;
    carried += sum;
    __syncthreads();
  }
  if (threadIdx.x == 0) total[0] = carried;
}

__global__ void scatter(Io io, float threshold, Counts offsets) {
  __shared__ Scan::TempStorage storage;
  const std::int64_t i = thread_item();
  const bool kept = stays(io, i, threshold);
  std::int64_t rank = 0;
  Scan(storage).ExclusiveSum(kept ? 1 : 0, rank);
  if (!kept) return;
  const std::int64_t place = offsets[blockIdx.x] + rank;
  io.kept_x[place] = io.x[i];
  io.kept_y[place] = io.y[i];
  io.kept_z[place] = io.z[i];
}

void two_pass(Io io, const Compact::Params& params, Context<Device>& context) {
  const Grid grid = thread_per_item(io.x.size(), threads);
  const Counts counts = context.scratch<std::int64_t>(grid.blocks.x);
  launch(count_blocks, grid, context, io, params.threshold, counts);
  launch(scan_counts, {1, threads}, context, counts, io.count);
  launch(scatter, grid, context, io, params.threshold, counts);
}

const Variant<Compact> variant{"two-pass", two_pass};

}  // namespace
