#pragma once

#include "fronts/array_variations.hpp"

namespace warpgauge::bench {

/// Calls the variant on `tile`, repeated along that size until an array has over 2^31 elements, and
/// holds some of the repeats to the tile's answer. Throws a CaseFailure if one is wrong, and
/// Unsupported if it would take too much memory or time. Returns false, and calls nothing, if the
/// reference's answer does not repeat in that way.
bool check_past_32_bits(Variations& variations, const OpenVariation& tile, const SizeGroup& size,
                        const std::string& variant, const ArrayComparison& comparison);

}  // namespace warpgauge::bench
