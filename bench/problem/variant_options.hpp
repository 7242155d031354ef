#pragma once

#include "warpgauge/bench/variant.hpp"

namespace warpgauge::bench {

/// Throws a UsageError for an unknown precision or ceiling, or an alignment that no buffer has.
void require_sound_options(const std::string& variant, const VariantOptions& options);

}  // namespace warpgauge::bench
