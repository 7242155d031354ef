// A polygon is read in three steps: wkt.cpp parses its text, polygon_pairs.cpp places and rounds
// it, and convexity.cpp makes sure that the result is exactly convex.
#pragma once

#include <string_view>

#include "formats/polygon_pairs.hpp"

namespace warpgauge::formats {

/// A polygon's vertices in order, without the closing one.
using Boundary = std::vector<Vertex>;
/// The same as the file has them.
using ExactBoundary = std::vector<std::array<double, 2>>;

/// Whether the text starts as a WKT polygon does.
bool looks_like_wkt(std::string_view text);

/// Returns an empty ring, or one of 3 to 32 vertices within float32's range. Throws SyntaxError for
/// any other.
ExactBoundary parse_wkt(std::string_view text);

/// Whether the ring never turns both ways or back on itself, and goes round once. One that lies on
/// a line passes too. The ring has at most 32 vertices.
bool is_exactly_convex(const Boundary& ring);

/// Replaces the ring by its hull, in the same winding, if its dents are shallower than `depth`.
/// Returns whether it did.
bool fill_dents(Boundary& ring, double depth);

}  // namespace warpgauge::formats
