#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "warpgauge/bench/formats/input.hpp"

namespace warpgauge::formats {

/// The hexahedra of a mesh, as a structured grid or as a list of cells.
struct HexMesh {
  std::vector<std::array<float, 3>> points;
  /// A structured grid's points along each axis, first index fastest. Its cells are implied, so
  /// the two vectors below stay empty.
  std::optional<std::array<std::int64_t, 3>> dimensions;
  std::vector<std::array<std::int32_t, 8>> cells;  // point ids, in VTK's corner order
  std::vector<std::int64_t> cell_numbers;          // each one's index among all the file's cells
  std::int64_t other_cells = 0;                    // those that are not hexahedra
  std::array<double, 3> origin{};  // the place in the file's coordinates that (0, 0, 0) stands for
};

/// Reads legacy VTK. Point ids outside the mesh and coordinates that are not finite are refused.
/// With `near_origin`, so is a mesh of doubles that has a cell which float32 loses even there.
HexMesh read_hex_mesh(const std::filesystem::path& path, Placement placement = Placement::as_given);
/// The same, from contents that are already in memory.
HexMesh parse_hex_mesh(Input input, Placement placement = Placement::as_given);

}  // namespace warpgauge::formats
