// Rounds a mesh's points to float32 without losing the shape of its cells.
#pragma once

#include "warpgauge/bench/formats/hex_mesh.hpp"

namespace warpgauge::formats {

using ExactPoint = std::array<double, 3>;

/// The middle of the mesh, if moving that to the origin saves three bits or more. Otherwise zero.
ExactPoint origin_for(const std::vector<ExactPoint>& points);

std::vector<std::array<float, 3>> rounded(const std::vector<ExactPoint>& points,
                                          const ExactPoint& origin);

/// Refuses a mesh in which rounding has moved a corner by over 1% of its cell's size.
void require_shapes_kept(const Input& input, const HexMesh& mesh,
                         const std::vector<ExactPoint>& exact);

}  // namespace warpgauge::formats
