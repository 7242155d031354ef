#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "warpgauge/bench/formats/input.hpp"

namespace warpgauge::formats {

/// The largest k. Each cluster takes memory, so one stray id must not set k at will.
inline constexpr std::int64_t max_cluster_count = std::int64_t{1} << 28;

/// The type to read the values as. `detect` gives int32 if every value is an integer that fits,
/// and float32 otherwise. `ignore` reads the ids alone.
enum class ClusterValues { detect, i32, f32, ignore };

/// Item i belongs to clusters[i], which is in [0, k), and has values[i].
struct ClusterItems {
  std::vector<std::int32_t> clusters;
  std::variant<std::vector<std::int32_t>, std::vector<float>> values;  // empty if ignored
  std::int64_t k = 1;
};

/// Reads a `cluster,value` CSV or an N x 2 .npy. Without `k`, it is the largest id + 1. An id
/// outside [0, k), or a value that is not finite or not of the type, is refused with its row.
ClusterItems parse_cluster_items(Input input, std::optional<std::int64_t> k, ClusterValues values);

}  // namespace warpgauge::formats
