#include <algorithm>
#include <cmath>
#include <limits>

#include "polygons/rings.hpp"

namespace warpgauge::formats {
namespace {

int sign(double value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }

/// 1 if a, b, c turn left, -1 if right and 0 if they are collinear, exactly.
int turn(Vertex a, Vertex b, Vertex c) {
  // A product of two floats is exact in a double, so only the sum can round.
  const auto times = [](double u, double v) { return u * v; };
  std::array terms{times(a[0], b[1]),  -times(a[1], b[0]), times(b[0], c[1]),
                   -times(b[1], c[0]), times(c[0], a[1]),  -times(c[1], a[0])};
  double sum = 0;
  double size = 0;
  for (const double term : terms) {
    sum += term;
    size += std::abs(term);
  }
  if (std::abs(sum) > 8 * std::numeric_limits<double>::epsilon() * size) return sign(sum);

  // Shewchuk's expansion sum: error-free additions leave terms that grow and do not overlap.
  for (std::size_t i = 1; i < terms.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double total = terms[i] + terms[j];
      const double part = total - terms[i];
      terms[j] = (terms[i] - (total - part)) + (terms[j] - part);
      terms[i] = total;
    }
  }
  const auto largest = std::find_if(terms.rbegin(), terms.rend(), [](double t) { return t != 0; });
  return largest == terms.rend() ? 0 : sign(*largest);
}

double distance_to_edge(Vertex point, const Boundary& ring, std::size_t edge) {
  const Vertex from = ring[edge];
  const Vertex to = ring[(edge + 1) % ring.size()];
  const double dx = double{to[0]} - from[0];
  const double dy = double{to[1]} - from[1];
  const double x = double{point[0]} - from[0];
  const double y = double{point[1]} - from[1];
  const double along = from == to ? 0 : std::clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0., 1.);
  return std::hypot(x - along * dx, y - along * dy);
}

/// Whether the ring runs along its hull. Two walkers start at the first vertex of each, and must
/// go round once while staying within `reach` of each other. Distance from the hull alone would let
/// a star through. The vertices' order alone would refuse two close ones that rounding has swapped.
bool follows(const Boundary& ring, const Boundary& hull, double reach) {
  // While one walker is on the ring's edge i, the other can be on these edges of the hull.
  std::vector<bool> possible(hull.size());
  possible[0] = true;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    for (std::size_t j = 0; j < hull.size(); ++j) {
      const bool ring_steps = possible[j] && distance_to_edge(ring[i], hull, j) < reach;
      const bool hull_steps =
          j > 0 && possible[j - 1] && distance_to_edge(hull[j], ring, i) < reach;
      possible[j] = ring_steps || hull_steps;
    }
  }
  return possible.back();
}

}  // namespace

bool is_exactly_convex(const Boundary& ring) {
  std::array<Vertex, max_polygon_vertices> distinct;
  std::size_t size =
      std::unique_copy(ring.begin(), ring.end(), distinct.begin()) - distinct.begin();
  if (size > 1 && distinct.front() == distinct[size - 1]) --size;
  if (size < 3) return true;

  bool left = false;
  bool right = false;
  bool doubles_back = false;
  int extremes = 0;  // A ring that goes round once has two, in the order by x and then y.
  Vertex a = distinct[size - 2];
  Vertex b = distinct[size - 1];
  for (const Vertex c : std::span(distinct).first(size)) {
    const int side = turn(a, b, c);
    const bool extreme = (a < b) != (b < c);
    left = left || side > 0;
    right = right || side < 0;
    doubles_back = doubles_back || (side == 0 && extreme);
    extremes += static_cast<int>(extreme);
    a = b;
    b = c;
  }
  if (!left && !right) return true;
  return left != right && !doubles_back && extremes == 2;
}

bool fill_dents(Boundary& ring, double depth) {
  Boundary hull = convex_hull(ring);
  for (int winding = 0; winding < 2; ++winding) {
    // The hull's first vertex may be in the ring more than once.
    for (std::size_t start = 0; start < ring.size(); ++start) {
      std::rotate(ring.begin(), ring.begin() + 1, ring.end());
      if (ring.front() == hull.front() && follows(ring, hull, depth)) {
        ring = hull;
        return true;
      }
    }
    std::reverse(hull.begin() + 1, hull.end());
  }
  return false;
}

// This is Andrew's monotone chain.
Boundary convex_hull(Boundary vertices) {
  std::ranges::sort(vertices);
  Boundary hull;
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = hull.size();
    for (const Vertex vertex : vertices) {
      while (hull.size() >= start + 2 && turn(hull[hull.size() - 2], hull.back(), vertex) <= 0) {
        hull.pop_back();
      }
      hull.push_back(vertex);
    }
    hull.pop_back();
    std::ranges::reverse(vertices);
  }
  return hull;
}

}  // namespace warpgauge::formats
