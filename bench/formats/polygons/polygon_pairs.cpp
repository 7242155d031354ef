#include "formats/polygon_pairs.hpp"

#include <algorithm>
#include <cmath>

#include "common/cursor.hpp"
#include "csv/csv.hpp"
#include "polygons/rings.hpp"

namespace warpgauge::formats {
namespace {

/// The largest value of `figure` over the ring's coordinates.
double largest(const auto& ring, const auto& figure) {
  double most = 0;
  for (const auto [x, y] : ring) most = std::max({most, figure(x), figure(y)});
  return most;
}

double magnitude(double coordinate) { return std::abs(coordinate); }
double fraction(double coordinate) { return std::abs(coordinate - std::trunc(coordinate)); }
double rounding_error(double coordinate) {
  return std::abs(coordinate - static_cast<float>(coordinate));
}

/// The longer side of the ring's bounding box.
double extent(const ExactBoundary& ring) {
  double most = 0;
  for (const auto [x, y] : ring) {
    for (const auto [u, v] : ring) most = std::max({most, x - u, y - v});
  }
  return most;
}

bool fits_float32(const ExactBoundary& ring, Origin origin) {
  return std::ranges::all_of(ring, [&](const auto& vertex) {
    return rounding_error(vertex[0] - origin[0]) == 0 && rounding_error(vertex[1] - origin[1]) == 0;
  });
}

/// What two polygons share lies within the smaller one, so that is where digits count. The pair
/// moves there if staying would cost that shape more than 8 of float32's 24 bits.
Origin origin_for(const ExactBoundary& a, const ExactBoundary& b) {
  // Near the end of float32's range, a moved vertex might pass it.
  if (std::max(largest(a, magnitude), largest(b, magnitude)) > 1e38) return {};
  const ExactBoundary& smaller = a.empty() || (!b.empty() && extent(b) < extent(a)) ? b : a;
  if (largest(smaller, magnitude) <= 256 * extent(smaller)) return {};
  const auto is_exact_at = [&](Origin at) { return fits_float32(a, at) && fits_float32(b, at); };
  return is_exact_at({}) && !is_exact_at(smaller.front()) ? Origin{} : smaller.front();
}

/// How deep a dent may be, and still come from rounding.
double deepest_dent(const ExactBoundary& exact, const Boundary& rounded, Origin origin) {
  constexpr double ulps = 8 * 0x1p-23;
  // The file may have been written from float32. But far from the origin that would excuse a notch
  // as deep as the polygon is wide, so only a small share of its size is allowed.
  const double in_file = std::min(ulps * largest(exact, magnitude), 0x1p-13 * extent(exact));
  const bool is_unrounded = largest(exact, fraction) == 0 && fits_float32(exact, origin);
  return is_unrounded ? in_file : std::max(in_file, ulps * largest(rounded, magnitude));
}

ExactBoundary read_ring(const CsvRows& rows, std::size_t column) try {
  return parse_wkt(rows.field(column));
} catch (const SyntaxError& error) {
  rows.refuse_field(column, error.what());
}

/// Returns false if the polygon is not convex.
bool append_polygon(Polygons& polygons, const ExactBoundary& exact, Origin origin) {
  Boundary ring;
  ring.reserve(exact.size());
  for (const auto [x, y] : exact) {
    ring.push_back({static_cast<float>(x - origin[0]), static_cast<float>(y - origin[1])});
  }
  if (!is_exactly_convex(ring) && !fill_dents(ring, deepest_dent(exact, ring, origin))) {
    return false;
  }
  polygons.vertices.insert(polygons.vertices.end(), ring.begin(), ring.end());
  polygons.offsets.push_back(std::ssize(polygons.vertices));
  return true;
}

}  // namespace

PolygonPairs parse_polygon_pairs(Input input, Placement placement) {
  constexpr const char* not_convex = "the polygon is not convex: it is concave or crosses itself";
  CsvRows rows(input, {{"a", "b"}, looks_like_wkt});
  PolygonPairs pairs;
  while (rows.next()) {
    const ExactBoundary a = read_ring(rows, 0);
    const ExactBoundary b = read_ring(rows, 1);
    const Origin origin = placement == Placement::near_origin ? origin_for(a, b) : Origin{};
    if (!append_polygon(pairs.a, a, origin)) rows.refuse_field(0, not_convex);
    if (!append_polygon(pairs.b, b, origin)) rows.refuse_field(1, not_convex);
    pairs.origins.push_back(origin);
  }
  return pairs;
}

}  // namespace warpgauge::formats
