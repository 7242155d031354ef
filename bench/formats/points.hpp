#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "warpgauge/bench/formats/column.hpp"
#include "warpgauge/bench/formats/input.hpp"

namespace warpgauge::formats {

/// Point i is (x[i], y[i], z[i]).
struct Points {
  std::vector<float> x, y, z;
};

/// Reads an `x,y,z` CSV or an N x 3 .npy. NaN and infinities are values like any other.
Points parse_points(Input input);

/// The points with these rising indices, not rounded to float32. The columns hold doubles, unless
/// the file is a .npy of narrower floats.
Table read_points_as_stored(const std::filesystem::path& path, std::span<const std::int64_t> rows);

}  // namespace warpgauge::formats
