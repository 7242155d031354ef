#include "mesh/rounding.hpp"

#include <algorithm>
#include <cmath>

#include "common/messages.hpp"

namespace warpgauge::formats {
namespace {

/// How far rounding moves the value, with its sign.
double drift(double value) { return static_cast<float>(value) - value; }

double total_drift(const std::vector<double>& values, double origin) {
  double total = 0;
  for (const double value : values) total += std::abs(drift(value - origin));
  return total;
}

/// How far apart two corners are along any axis, and by how much rounding changes that.
struct Span {
  double length = 0;
  double change = 0;
};

Span span_between(const ExactPoint& a, const ExactPoint& b, const ExactPoint& origin) {
  Span span;
  for (std::size_t axis = 0; axis < origin.size(); ++axis) {
    const double change = drift(a[axis] - origin[axis]) - drift(b[axis] - origin[axis]);
    span.length = std::max(span.length, std::abs(a[axis] - b[axis]));
    span.change = std::max(span.change, std::abs(change));
  }
  return span;
}

bool keeps_shape(const auto& corners, const std::vector<ExactPoint>& points,
                 const ExactPoint& origin) {
  std::array<Span, 8 * 7 / 2> spans;
  std::size_t count = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      spans[count++] = span_between(points[corners[i]], points[corners[j]], origin);
    }
  }
  const double size = std::ranges::max(spans, {}, &Span::length).length;
  return std::ranges::all_of(spans, [&](const Span& span) {
    // Corners that meet, as on a grid's axis, may still differ in their last digits.
    const bool is_collapsed = span.length < 1e-9 * size;
    return is_collapsed || span.change <= std::min(size / 50, span.length / 10);
  });
}

}  // namespace

// Each axis decides alone, since a far mesh may have its thinnest cells on the ground, at z = 0.
ExactPoint origin_for(const std::vector<ExactPoint>& points) {
  ExactPoint origin{};
  if (points.empty()) return origin;
  std::vector<double> values(points.size());
  // Unlike the middle of the range, the median stays with the mesh if a stray point lies far off.
  const auto median = values.begin() + std::ssize(values) / 2;
  for (std::size_t axis = 0; axis < origin.size(); ++axis) {
    std::ranges::transform(points, values.begin(), [&](const ExactPoint& p) { return p[axis]; });
    std::ranges::nth_element(values, median);
    if (8 * total_drift(values, *median) < total_drift(values, 0)) origin[axis] = *median;
  }
  return origin;
}

std::vector<std::array<float, 3>> rounded(const std::vector<ExactPoint>& points,
                                          const ExactPoint& origin) {
  std::vector<std::array<float, 3>> floats;
  floats.reserve(points.size());
  for (const auto [x, y, z] : points) {
    floats.push_back({static_cast<float>(x - origin[0]), static_cast<float>(y - origin[1]),
                      static_cast<float>(z - origin[2])});
  }
  return floats;
}

void require_shapes_kept(const Input& input, const HexMesh& mesh,
                         const std::vector<ExactPoint>& exact) {
  const auto require_kept = [&](const auto& corners, std::int64_t cell) {
    if (keeps_shape(corners, exact, mesh.origin)) return;
    refuse(input.name,
           "cell {} is so small or thin, and so far from the middle of the mesh, that float32 "
           "loses its shape; save each part of the mesh in a file of its own",
           cell);
  };
  for (std::size_t i = 0; i < mesh.cells.size(); ++i) {
    require_kept(mesh.cells[i], mesh.cell_numbers[i]);
  }
  if (!mesh.dimensions || exact.empty()) return;
  const auto [row, rows, layers] = *mesh.dimensions;
  const std::int64_t layer = row * rows;
  for (std::int64_t cell = 0; cell < (row - 1) * (rows - 1) * (layers - 1); ++cell) {
    const std::int64_t line = cell / (row - 1);
    const std::int64_t low = cell % (row - 1) + line % (rows - 1) * row + line / (rows - 1) * layer;
    const std::int64_t high = low + layer;
    require_kept(std::array{low, low + 1, low + row, low + row + 1, high, high + 1, high + row,
                            high + row + 1},
                 cell);
  }
}

}  // namespace warpgauge::formats
