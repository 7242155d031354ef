#include "formats/hex_mesh.hpp"

#include <set>

#include "mesh/other_formats.hpp"
#include "mesh/rounding.hpp"
#include "mesh/vtk_scanner.hpp"

namespace warpgauge::formats {
namespace {

constexpr std::int64_t vtk_hexahedron = 12;
constexpr std::int64_t vtk_polyhedron = 42;

/// How many points a cell of this type has. It is 0 if that varies or is not checked.
std::int64_t points_of(std::int64_t type) {
  constexpr std::array<std::int64_t, 15> linear_cells{0, 1, 0, 2, 0, 3, 0, 0, 4, 4, 4, 8, 8, 6, 5};
  return type >= 0 && type < std::ssize(linear_cells) ? linear_cells[type] : 0;
}

/// Integers, with their place in the file for messages.
struct Indices {
  VtkArray source;
  std::vector<std::int32_t> values;
};

/// Reads the file's sections, which come in any order, and then checks them against each other.
class MeshReader {
 public:
  explicit MeshReader(const Input& input) : input_(input), scanner_(input) {}

  HexMesh read(Placement placement) {
    scanner_.expect("DATASET");
    const std::string kind = scanner_.keyword();
    if (kind == "structured_points" || kind == "rectilinear_grid") {
      refuse_with_conversion(input_, "this grid implies its points and does not list them");
    }
    if (kind == "polydata") refuse(scanner_.place(), "POLYDATA is a surface, and has no hexahedra");
    const bool structured = kind == "structured_grid";
    if (!structured && kind != "unstructured_grid") {
      scanner_.refuse_word("STRUCTURED_GRID or UNSTRUCTURED_GRID");
    }
    while (true) {
      const std::string name = scanner_.keyword();
      if (name.empty() || name == "point_data" || name == "cell_data") break;
      read_section(name, structured);
    }
    if (!sections_.contains("points")) scanner_.refuse_word("POINTS");
    if (structured) {
      finish_grid();
    } else {
      finish_cells();
    }
    if (placement == Placement::near_origin) mesh_.origin = origin_for(points_);
    mesh_.points = rounded(points_, mesh_.origin);
    // A file of floats has no shape but the rounded one.
    if (placement == Placement::near_origin && !holds_floats_) {
      require_shapes_kept(input_, mesh_, points_);
    }
    return std::move(mesh_);
  }

 private:
  void read_section(const std::string& name, bool structured) {
    if (name == "field") return skip_field();
    const bool is_new = sections_.insert(name).second;
    if (!is_new) refuse(scanner_.place(), "this section is in the file twice");
    if (name == "points") {
      read_points();
    } else if (structured && (name == "dimensions" || name == "extent")) {
      read_dimensions(name == "extent");
    } else if (structured && name == "blanking") {
      const std::int64_t size = scanner_.integer("BLANKING");
      scanner_.skip_array("BLANKING", scanner_.keyword(), size);
    } else if (!structured && name == "cells") {
      read_cells();
    } else if (!structured && name == "cell_types") {
      types_ = read_indices("CELL_TYPES", "int", scanner_.integer("CELL_TYPES"));
    } else {
      scanner_.refuse_word(structured ? "DIMENSIONS, POINTS or the grid's data"
                                      : "POINTS, CELLS, CELL_TYPES or the mesh's data");
    }
  }

  void skip_field() {
    scanner_.keyword();  // The field's name does not matter.
    for (std::int64_t arrays = scanner_.integer("FIELD"); arrays > 0; --arrays) {
      if (scanner_.keyword() == "null_array") continue;
      const std::int64_t components = scanner_.integer("FIELD");
      const std::int64_t tuples = scanner_.integer("FIELD");
      scanner_.skip_array("FIELD", scanner_.keyword(), components * tuples);
      scanner_.skip_metadata(components);
    }
  }

  void read_points() {
    const std::int64_t count = scanner_.integer("POINTS");
    const VtkArray array = scanner_.begin_array("POINTS", scanner_.keyword(), 3 * count);
    holds_floats_ = array.type.kind == 'f' && array.type.size == sizeof(float);
    points_.resize(count);
    for (std::int64_t i = 0; i < count; ++i) {
      for (double& coordinate : points_[i]) {
        coordinate = scanner_.next_number(array);
        if (std::isfinite(static_cast<float>(coordinate))) continue;
        refuse(scanner_.place(), "point {} has a coordinate that is not finite in float32", i);
      }
    }
    scanner_.skip_metadata(3);
  }

  /// For each axis, DIMENSIONS gives the number of points, and EXTENT the first and last index.
  void read_dimensions(bool as_extent) {
    for (std::int64_t& size : mesh_.dimensions.emplace()) {
      const std::int64_t first = as_extent ? scanner_.integer("EXTENT", INT32_MIN) : 1;
      const std::int64_t last = scanner_.integer(as_extent ? "EXTENT" : "DIMENSIONS", first - 1);
      size = last - first + 1;
    }
  }

  Indices read_indices(std::string_view section, std::string_view type, std::int64_t size) {
    Indices indices{scanner_.begin_array(section, type, size), std::vector<std::int32_t>(size)};
    for (std::int32_t& value : indices.values) value = scanner_.next_index(indices.source);
    scanner_.skip_metadata(1);
    return indices;
  }

  /// Version 5.1 lists offsets and ids apart. In earlier ones, each cell's size precedes its ids.
  void read_cells() {
    cell_count_ = scanner_.integer("CELLS");
    const std::int64_t size = scanner_.integer("CELLS");
    if (scanner_.accept("OFFSETS")) {
      offsets_ = read_indices("OFFSETS", scanner_.keyword(), cell_count_);
      scanner_.expect("CONNECTIVITY");
      ids_ = read_indices("CONNECTIVITY", scanner_.keyword(), size);
      if (cell_count_ > 0) --cell_count_;  // There is one more offset than there are cells.
    } else {
      ids_ = read_indices("CELLS", "int", size);
    }
  }

  void finish_grid() {
    if (!mesh_.dimensions) scanner_.refuse_word("DIMENSIONS");
    double points = 1;  // The product can pass 2^63.
    for (const std::int64_t size : *mesh_.dimensions) points *= static_cast<double>(size);
    if (points != static_cast<double>(points_.size())) {
      refuse(input_.name, "a grid of {} has {} points, but POINTS lists {}",
             fmt::join(*mesh_.dimensions, " x "), points, points_.size());
    }
    if (std::ranges::min(*mesh_.dimensions) != 1) return;
    // A flat grid's cells are quadrilaterals, lines or one vertex.
    mesh_.other_cells = 1;
    for (const std::int64_t size : *mesh_.dimensions) mesh_.other_cells *= size > 1 ? size - 1 : 1;
  }

  void finish_cells() {
    if (!sections_.contains("cells")) {
      refuse(scanner_.place(), "no CELLS: the file is cut off, or holds only points");
    }
    if (cell_count_ > 0 && !sections_.contains("cell_types")) scanner_.refuse_word("CELL_TYPES");
    if (types_.source.size != cell_count_) {
      refuse(scanner_.place(types_.source, -1), "CELL_TYPES lists {} cells and CELLS {}",
             types_.source.size, cell_count_);
    }
    std::int64_t used = 0;
    for (std::int64_t cell = 0; cell < cell_count_; ++cell) {
      const std::int64_t end = end_of_cell(cell, used);
      add_cell(cell, offsets_ ? used : used + 1, end);
      used = end;
    }
    if (used != ids_.source.size) {
      refuse(scanner_.place(ids_.source, used), "the {} cells use {} of the {} numbers of {}",
             cell_count_, used, ids_.source.size, ids_.source.section);
    }
  }

  /// Where in `ids_` the cell that starts at `start` ends.
  std::int64_t end_of_cell(std::int64_t cell, std::int64_t start) {
    const std::int64_t id_count = ids_.source.size;
    if (offsets_) {
      const std::int64_t end = offsets_->values[cell + 1];
      if (offsets_->values[cell] == start && end >= start && end <= id_count) return end;
      refuse(scanner_.place(offsets_->source, cell + 1), "OFFSETS must rise from 0 to {}",
             id_count);
    }
    const std::int64_t size = start < id_count ? ids_.values[start] : 0;
    if (size >= 0 && start + 1 + size <= id_count) return start + 1 + size;
    refuse(scanner_.place(ids_.source, start), "cell {} runs past the end of CELLS", cell);
  }

  void add_cell(std::int64_t cell, std::int64_t first, std::int64_t end) {
    const std::int64_t type = types_.values[cell];
    // This also catches a file that is cut off between the digits of its last 12.
    if (points_of(type) != 0 && points_of(type) != end - first) {
      refuse(scanner_.place(types_.source, cell),
             "cell {} has {} points, but its type, {}, takes {}", cell, end - first, type,
             points_of(type));
    }
    // A polyhedron's list holds the sizes of its faces among the ids, so it is not checked.
    for (std::int64_t i = first; i < end && type != vtk_polyhedron; ++i) {
      if (ids_.values[i] >= 0 && ids_.values[i] < std::ssize(points_)) continue;
      refuse(scanner_.place(ids_.source, i), "cell {} has point id {}, outside the mesh's [0, {})",
             cell, ids_.values[i], points_.size());
    }
    if (type == vtk_hexahedron) {
      std::copy_n(ids_.values.begin() + first, 8, mesh_.cells.emplace_back().begin());
      mesh_.cell_numbers.push_back(cell);
    } else {
      ++mesh_.other_cells;
    }
  }

  const Input& input_;
  VtkScanner scanner_;
  HexMesh mesh_;
  std::vector<ExactPoint> points_;
  bool holds_floats_ = false;
  std::set<std::string> sections_;
  std::int64_t cell_count_ = 0;
  std::optional<Indices> offsets_;
  Indices ids_;
  Indices types_;
};

}  // namespace

HexMesh parse_hex_mesh(Input input, Placement placement) {
  decode_text(input);
  require_legacy_vtk(input);
  return MeshReader(input).read(placement);
}

HexMesh read_hex_mesh(const std::filesystem::path& path, Placement placement) {
  return parse_hex_mesh(load(path), placement);
}

}  // namespace warpgauge::formats
