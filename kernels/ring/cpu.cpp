#include <algorithm>
#include <cstdint>

#include "cpu/streaming.hpp"
#include "cpu/vectors.hpp"
#include "ring/circle.cuh"

namespace warpgauge::ring {
namespace {

constexpr int tile_size = 256;
// Fewer points fit the caches, where their reader will want them.
constexpr std::int64_t points_worth_streaming = 1 << 22;

void compute_tile(const Circle& circle, std::int64_t first_point, int count, float* x, float* y) {
  // Harmonic angles need AVX-512 to be vectorised, so the angles have a loop of their own.
  Circle::Turns angles[tile_size];
  for (int i = 0; i < count; ++i) angles[i] = circle.angle_of(first_point + i);
  for (int i = 0; i < count; ++i) {
    const Point point = circle.point_at(angles[i]);
    x[i] = point.x;
    y[i] = point.y;
  }
}

/// Does what `compute_tile` does for any number of points, and writes them past the caches.
void stream_points(const Circle& circle, std::int64_t first_point, int count, float* x, float* y) {
  const cpu::StreamingWriter writer;
  // The first tile ends on a cache line, because a line that is streamed in two parts is slow.
  const auto past_line = reinterpret_cast<std::uintptr_t>(x) % cpu::cache_line_bytes;
  int end = tile_size - static_cast<int>(past_line / sizeof(float));
  for (int first = 0; first < count; first = end, end += tile_size) {
    const int size = std::min(end, count) - first;
    float tile_x[tile_size];
    float tile_y[tile_size];
    compute_tile(circle, first_point + first, size, tile_x, tile_y);
    writer.copy(x + first, tile_x, size * sizeof(float));
    writer.copy(y + first, tile_y, size * sizeof(float));
  }
}

}  // namespace

void tuned_on_cpu(Io<Host> io, const Params& params, Context<Host>& context) {
  constexpr int grain = 1 << 14;
  const Circle circle(params);
  const std::int64_t n = io.x.size();
  if (n < points_worth_streaming) {
    cpu::for_each_tile<tile_size>(n, grain, [&, circle](std::int64_t first, int count) {
      compute_tile(circle, context.first() + first, count, &io.x[first], &io.y[first]);
    });
  } else {
    cpu::for_each_tile<grain>(n, grain, [&, circle](std::int64_t first, int count) {
      stream_points(circle, context.first() + first, count, &io.x[first], &io.y[first]);
    });
  }
}

}  // namespace warpgauge::ring
