#include "common/numbers.hpp"
#include "npy/header.hpp"
#include "warpgauge/bench/formats/table.hpp"
#include "warpgauge/internal/atomic_file.hpp"
#include "warpgauge/internal/text.hpp"

namespace warpgauge::formats {
namespace {

std::size_t length(const Column& column) {
  return std::visit([](const auto& values) { return values.size(); }, column.values);
}

void append_text(std::string& line, std::int64_t value) { line += fmt::format_int(value).c_str(); }
void append_text(std::string& line, std::floating_point auto value) { append_real(line, value); }
void append_text(std::string& line, const std::string& text) {
  // Without its quotes, an empty cell in a table of one column would be a blank line.
  line += text.empty() ? "\"\"" : core::csv_cell(text);
}

std::string csv_header(const Table& table) {
  std::string line;
  for (const Column& column : table) {
    append_text(line, column.name);
    line += &column == &table.back() ? '\n' : ',';
  }
  return line;
}

std::string dtype(const std::filesystem::path& path, const Column& column) {
  if (std::holds_alternative<std::vector<std::int64_t>>(column.values)) return "'<i8'";
  if (std::holds_alternative<std::vector<float>>(column.values)) return "'<f4'";
  if (std::holds_alternative<std::vector<double>>(column.values)) return "'<f8'";
  throw UsageError(fmt::format("cannot write {}: column {} is text, so write a .csv file instead",
                               path.string(), column.name));
}

/// Columns of one type make a vector or a matrix, and others a structured array.
std::string npy_header(const std::filesystem::path& path, const Table& table) {
  const std::string first_type = dtype(path, table.front());
  const std::size_t rows = length(table.front());
  std::vector<std::string> fields;
  bool mixed = false;
  for (const Column& column : table) {
    fields.push_back(fmt::format("({}, {})", core::json_string(column.name), dtype(path, column)));
    mixed = mixed || dtype(path, column) != first_type;
  }
  if (mixed) return make_npy_header(fmt::format("[{}]", fmt::join(fields, ", ")), {rows});
  if (table.size() == 1) return make_npy_header(first_type, {rows});
  return make_npy_header(first_type, {rows, table.size()});
}

}  // namespace

void require_table_name(const std::filesystem::path& path) {
  // Any other name gives CSV, since a temporary file's may end in anything.
  constexpr std::string_view other_formats =
      " .npz .pt .pth .pkl .pickle .safetensors .mat .h5 .hdf5 .nc .parquet .feather .arrow .rds"
      " .bin .raw .tsv .json .jsonl .xml .yaml .html .md .xls .xlsx .ods .db .sqlite .vtk .vtu .ply"
      " .pcd .las .obj .stl .shp .gpkg .geojson .png .svg .pdf .zip .gz .bz2 .xz .zst .tar .7z ";
  const std::string extension = lower_case(path.extension().string());
  if (other_formats.find(" " + extension + " ") == npos) return;
  throw UsageError(fmt::format("cannot write {}: an answer is .csv or .npy, and not {}",
                               path.string(), extension));
}

void write_table(const std::filesystem::path& path, const Table& table) {
  const auto is_ragged = [&](const Column& column) { return length(column) != length(table[0]); };
  if (table.empty() || std::ranges::any_of(table, is_ragged)) {
    throw std::invalid_argument("a table needs columns, all of one length");
  }
  require_table_name(path);
  const bool is_npy = lower_case(path.extension().string()) == ".npy";
  std::string block = is_npy ? npy_header(path, table) : csv_header(table);
  const auto append_value = [&](const auto& value) {
    if (!is_npy) return append_text(block, value);
    block.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  write_atomically(path, [&](std::ostream& stream) {
    const std::size_t rows = length(table.front());
    for (std::size_t row = 0; row < rows && stream; ++row) {
      for (const Column& column : table) {
        std::visit([&](const auto& values) { append_value(values[row]); }, column.values);
        if (!is_npy) block += &column == &table.back() ? '\n' : ',';
      }
      if (block.size() < 1 << 16) continue;
      stream << block;
      block.clear();
    }
    stream << block;
  });
}

}  // namespace warpgauge::formats
