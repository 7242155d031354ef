#pragma once

#include "common/messages.hpp"
#include "warpgauge/internal/text.hpp"

namespace warpgauge::formats {

inline std::string extension_of(const Input& input) {
  return lower_case(std::filesystem::path(input.name).extension().string());
}

/// Refuses a mesh in a format that is not read, with a shell command that converts it.
[[noreturn]] inline void refuse_with_conversion(const Input& input, std::string_view cause) {
  const std::string extension = extension_of(input);
  std::string_view package = "meshio";
  std::string command = "meshio convert";
  // meshio does not convert VTK's grids, nor its files in several pieces.
  const bool is_grid = extension == ".vtr" || extension == ".vti" || extension == ".vtk";
  if (is_grid || extension == ".vts" || extension == ".pvts" || extension == ".pvtu") {
    package = "pyvista";
    command = fmt::format(
        "python3 -c 'import sys, pyvista; pyvista.read(sys.argv[1]){}.save(sys.argv[2])'",
        is_grid ? ".cast_to_structured_grid()" : "");
  }
  // A name that starts with a dash would be taken for a flag.
  const std::string path = input.name.starts_with('-') ? "./" + input.name : input.name;
  refuse(input.name, "{}; convert it (pip install {}) with: {} {} {}", cause, package, command,
         core::shell_word(path), core::shell_word(path + ".vtk"));
}

/// Refuses a file that does not begin as legacy VTK does.
inline void require_legacy_vtk(const Input& input) {
  constexpr std::string_view signature = "# vtk datafile";
  if (signature.starts_with(lower_case(trim(input.bytes).substr(0, signature.size())))) return;
  const std::string extension = extension_of(input);
  if (extension == ".csv" || extension == ".npy") {
    refuse(input.name, "this is a table, and a mesh must be a legacy VTK file");
  }
  if (extension != ".vtk") refuse_with_conversion(input, "this is not a legacy VTK file");
  // Converters go by the extension, so they would fail on this file too.
  refuse(line_place(input, 0),
         "expected \"# vtk DataFile\", but found {}; a file in another format needs that format's "
         "extension, such as .vtu",
         excerpt(input.bytes));
}

}  // namespace warpgauge::formats
