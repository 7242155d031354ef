#pragma once

// The meshes of hex-skew: generated ones, and a file's, each in any layout.

#include <array>

#include "formats/hex_mesh.hpp"
#include "warpgauge/bench/random.hpp"
#include "warpgauge/core/problems/hex_skew.hpp"

namespace warpgauge::hex_meshes {

/// Sets `section` and `points` for a generated mesh.
void plan(HexSkew::Params& params);

/// Fills the inputs, whether `plan` or a file gave them their sizes.
void generate(const HexSkew::Io<Host>& io, const HexSkew::Params& params, Random& random);

/// Fills the inputs with a file's mesh.
void copy(const formats::HexMesh& mesh, const HexSkew::Io<Host>& io, const HexSkew::Params& params);

/// A hexahedron of one of the shapes, sizes and places that catch out float32 arithmetic.
std::array<HexSkew::Point, 8> hard_hex(Dice& dice);

}  // namespace warpgauge::hex_meshes
