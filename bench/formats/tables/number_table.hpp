#pragma once

#include <memory>
#include <vector>

#include "npy/header.hpp"

namespace warpgauge::formats {

/// Rows of numbers, from CSV or .npy. Columns are numbered in the order of the names asked for.
class NumberTable {
 public:
  explicit NumberTable(const Input& input) : input_(input) {}
  virtual ~NumberTable() = default;

  /// An upper bound. Reserving that much is cheap, since unwritten pages take no memory.
  virtual std::size_t most_rows() const = 0;
  /// Moves to the next row. Returns false after the last.
  virtual bool next() = 0;

  /// Whether the file stores this column as float32, or as a narrower float.
  virtual bool holds_floats(std::size_t column) const = 0;

  virtual double as_double(std::size_t column) = 0;
  float as_float(std::size_t column) {
    const float value = nearest_float(column);
    if (std::abs(value) >= 0x1p24F && !noted_rounding_) note_if_rounded(as_double(column));
    return value;
  }

  /// People expect an integer to stay exact, so the first that float32 changes gets a note.
  void note_if_rounded(double value) {
    const bool is_integer = value == std::trunc(value) && std::abs(value) <= 0x1p64;
    if (noted_rounding_ || !is_integer || static_cast<float>(value) == value) return;
    noted_rounding_ = true;
    note(input_, input_.name, "the values are read as float32, which rounds {:.0f} to {:.0f}",
         value, static_cast<float>(value));
  }

  /// Refuses the file, with the current row's place and value. `fault` reads "is ...".
  [[noreturn]] virtual void refuse_value(std::size_t column, std::string_view fault) const = 0;

 protected:
  const Input& input() const { return input_; }

 private:
  virtual float nearest_float(std::size_t column) = 0;

  const Input& input_;
  bool noted_rounding_ = false;
};

using ColumnNames = std::vector<std::string_view>;

std::unique_ptr<NumberTable> open_csv_numbers(Input& input, const ColumnNames& names);
std::unique_ptr<NumberTable> open_npy_numbers(const Input& input, const ColumnNames& names);

/// Tells the format by the contents. `input` must outlive the table.
inline std::unique_ptr<NumberTable> open_numbers(Input& input, const ColumnNames& names) {
  // A file that ends inside the magic string is a .npy that was cut off.
  const std::string start = input.bytes.substr(0, npy_magic.size());
  if (!start.empty() && npy_magic.starts_with(start)) return open_npy_numbers(input, names);
  return open_csv_numbers(input, names);
}

}  // namespace warpgauge::formats
