#pragma once

#include <string>
#include <vector>

#include "warpgauge/bench/random.hpp"
#include "warpgauge/core/problems/overlap.hpp"

namespace warpgauge {

/// The names of Overlap::Pairs, in its order.
std::vector<std::string> polygon_pair_kinds();

/// Fills `a` and `b` with pairs of the kind that `params` names. Each polygon is convex as it is
/// stored, after rounding to float.
void generate_polygon_pairs(View<const Overlap::Vertex, Host> a,
                            View<const Overlap::Vertex, Host> b, const Overlap::Params& params,
                            Random& random);

}  // namespace warpgauge
