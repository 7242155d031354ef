// A ring only writes, so what counts is how soon the stores leave. A thread takes two points: with
// one, the blocks cannot start fast enough, and with more, a small ring waits for the arithmetic.

#include <cstdint>

#include "block/alignment.hpp"
#include "ring/circle.cuh"
#include "warpgauge/kernels/launch.cuh"
#include "warpgauge/kernels/ring.hpp"

namespace warpgauge::ring {
namespace {

constexpr int threads = 256;

/// A thread's points are neighbours, and leave in 8-byte stores.
template <Ring::Spacing Spacing>
__global__ void place_pairs(float2* x, float2* y, Range points, Circle circle) {
  const std::int64_t pair = std::int64_t{blockIdx.x} * threads + threadIdx.x;
  if (2 * pair >= points.count) return;
  const Point one = circle.point_at(circle.angle_of(points.first + 2 * pair, Spacing));
  const Point next = circle.point_at(circle.angle_of(points.first + 2 * pair + 1, Spacing));
  x[pair] = {one.x, next.x};
  y[pair] = {one.y, next.y};
}

/// A thread's points are a row apart, so that the stores are coalesced at any alignment.
__global__ void place_rows(Io<Device> io, std::int64_t first, Circle circle) {
#pragma unroll
  for (int row = 0; row < 2; ++row) {
    const std::int64_t slot = (2 * std::int64_t{blockIdx.x} + row) * threads + threadIdx.x;
    if (slot >= io.x.size()) return;
    const Point point = circle(first + slot);
    io.x[slot] = point.x;
    io.y[slot] = point.y;
  }
}

bool is_whole_pairs(View<float, Device> axis) {
  return axis.size() % 2 == 0 && block::is_aligned_for<float2>(axis.data());
}

}  // namespace

void tuned(Io<Device> io, const Params& params, Context<Device>& context) {
  const Grid grid{blocks_for(io.x.size(), 2 * threads), threads};
  const Circle circle(params);
  if (!is_whole_pairs(io.x) || !is_whole_pairs(io.y)) {
    return launch(place_rows, grid, context, io, context.first(), circle);
  }
  auto* kernel = params.spacing == Ring::Spacing::even ? place_pairs<Ring::Spacing::even>
                                                       : place_pairs<Ring::Spacing::harmonic>;
  launch(kernel, grid, context, reinterpret_cast<float2*>(io.x.data()),
         reinterpret_cast<float2*>(io.y.data()), Range{context.first(), io.x.size()}, circle);
}

}  // namespace warpgauge::ring
