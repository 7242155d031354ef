#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "warpgauge/bench/formats/input.hpp"

namespace warpgauge::formats {

/// A point's x and y.
using Vertex = std::array<float, 2>;

/// The place in a file's coordinates that (0, 0) stands for.
using Origin = std::array<double, 2>;

/// The most vertices that a polygon may have, not counting the closing one.
inline constexpr std::size_t max_polygon_vertices = 32;

/// Convex polygons of either winding, without their closing vertex. Repeated and collinear
/// vertices may remain; an empty polygon has none.
struct Polygons {
  std::vector<Vertex> vertices;
  std::vector<std::int64_t> offsets{0};  // polygon i is vertices[offsets[i]..offsets[i + 1])
};

/// Pair i is polygon i of `a` with polygon i of `b`.
struct PolygonPairs {
  Polygons a, b;
  std::vector<Origin> origins{};  // one for each pair, which is (0, 0) unless it was moved
};

/// Reads a CSV with WKT columns `a` and `b`. A polygon that is concave, has over 32 vertices or a
/// coordinate that is not finite is refused with its row. A dent of rounding's size is filled.
PolygonPairs parse_polygon_pairs(Input input, Placement placement = Placement::as_given);

/// Returns "POLYGON ((x y, ...))" with its closing vertex, or "POLYGON EMPTY". It adds
/// `origin` to each vertex.
std::string to_wkt(std::span<const Vertex> polygon, Origin origin = {});

/// The exact hull of two or more vertices, counter-clockwise from the least one.
std::vector<Vertex> convex_hull(std::vector<Vertex> vertices);

}  // namespace warpgauge::formats
