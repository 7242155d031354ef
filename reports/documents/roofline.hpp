#pragma once

#include <optional>

#include "documents/palette.hpp"
#include "draw/chart.hpp"

namespace warpgauge::reports {

/// Each variant's arithmetic rate against its FLOPs for each byte, at every size of the sweep,
/// under a roof for each precision in use. Nothing unless the cases have FLOPs, bytes and ceilings.
std::optional<Lines> roofline(const SizeSweep& sweep, const std::string& path,
                              const Palette& palette);

}  // namespace warpgauge::reports
