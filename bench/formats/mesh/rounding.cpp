#include "mesh/rounding.hpp"

#include <algorithm>
#include <cmath>

#include "common/messages.hpp"

namespace warpgauge::formats {
namespace {

/// How far rounding moves the point along any axis.
double displacement(const ExactPoint& point, const ExactPoint& origin) {
  double most = 0;
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    const double moved = point[axis] - origin[axis];
    most = std::max(most, std::abs(moved - static_cast<float>(moved)));
  }
  return most;
}

double total_displacement(const std::vector<ExactPoint>& points, const ExactPoint& origin) {
  double total = 0;
  for (const ExactPoint& point : points) total += displacement(point, origin);
  return total;
}

/// Unlike the middle of the bounding box, this stays with the mesh if a stray point lies far off.
ExactPoint median_point(const std::vector<ExactPoint>& points) {
  ExactPoint median{};
  std::vector<double> values(points.size());
  const auto middle = values.begin() + std::ssize(values) / 2;
  for (std::size_t axis = 0; axis < median.size(); ++axis) {
    std::ranges::transform(points, values.begin(), [&](const ExactPoint& p) { return p[axis]; });
    std::ranges::nth_element(values, middle);
    median[axis] = *middle;
  }
  return median;
}

bool keeps_shape(const auto& corners, const std::vector<ExactPoint>& points,
                 const ExactPoint& origin) {
  double size = 0;
  double moved = 0;
  const auto [x, y, z] = points[corners.front()];
  for (const auto id : corners) {
    const ExactPoint& point = points[id];
    size = std::max({size, std::abs(point[0] - x), std::abs(point[1] - y), std::abs(point[2] - z)});
    moved = std::max(moved, displacement(point, origin));
  }
  return size == 0 || moved <= size / 100;
}

}  // namespace

ExactPoint origin_for(const std::vector<ExactPoint>& points) {
  if (points.empty()) return {};
  const ExactPoint median = median_point(points);
  return 8 * total_displacement(points, median) < total_displacement(points, {}) ? median
                                                                                 : ExactPoint{};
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
           "cell {} is so small, and so far from the middle of the mesh, that float32 loses its "
           "shape; save each part of the mesh in a file of its own",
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
