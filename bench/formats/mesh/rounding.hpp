// Rounds a mesh's points to float32 without losing the shape of its cells.
#pragma once

#include "formats/hex_mesh.hpp"

namespace warpgauge::formats {

using ExactPoint = std::array<double, 3>;

/// The mesh's median along each axis on which moving there saves three bits, and zero along others.
ExactPoint origin_for(const std::vector<ExactPoint>& points);

std::vector<std::array<float, 3>> rounded(const std::vector<ExactPoint>& points,
                                          const ExactPoint& origin);

/// Refuses a mesh if rounding changes an edge by over 10%, or by over 2% of its cell's size.
void require_shapes_kept(const Input& input, const HexMesh& mesh,
                         const std::vector<ExactPoint>& exact);

}  // namespace warpgauge::formats
