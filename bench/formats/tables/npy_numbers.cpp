#include "common/numbers.hpp"
#include "tables/number_table.hpp"

namespace warpgauge::formats {
namespace {

/// The columns of an N x C array, or the named fields of a structured one.
class NpyNumbers final : public NumberTable {
 public:
  NpyNumbers(const Input& input, const ColumnNames& names)
      : NumberTable(input), names_(names), header_(read_npy_header(input)) {
    for (const auto& name : names) {
      const NpyField& field = header_.structured ? find_field(name) : header_.fields[0];
      number_type(input, field);  // This refuses text, complex numbers and the like.
      columns_.push_back(field);
    }
    check_shape();
    row_stride_ = header_.element_size;
    if (header_.structured) return;
    if (!header_.fortran_order) row_stride_ *= names.size();
    const std::size_t column_stride = header_.element_size * (header_.fortran_order ? rows() : 1);
    for (std::size_t i = 0; i < names.size(); ++i) columns_[i].offset = i * column_stride;
  }

  std::size_t most_rows() const override { return rows(); }
  bool next() override { return ++rows_read_ <= rows(); }
  double as_double(std::size_t column) override { return number<double>(column); }

  bool holds_floats(std::size_t column) const override {
    const BinaryType& type = columns_[column].type;
    return (type.kind == 'f' || type.kind == 'V') && type.size <= sizeof(float);
  }

  void refuse_value(std::size_t column, std::string_view fault) const override {
    refuse(input().name, "row {} (from 0): column {}: {} {}", rows_read_ - 1, names_[column],
           number<double>(column), fault);
  }

 private:
  float nearest_float(std::size_t column) override {
    const auto value = number<float>(column);
    if (std::isinf(value) && !std::isinf(number<double>(column))) {
      refuse_value(column, describe(std::errc::result_out_of_range));
    }
    return value;
  }

  std::size_t rows() const { return header_.shape[0]; }

  template <class Real>
  Real number(std::size_t column) const {
    const std::size_t offset = columns_[column].offset + (rows_read_ - 1) * row_stride_;
    return load_real<Real>(header_.data.substr(offset), columns_[column].type);
  }

  const NpyField& find_field(std::string_view name) const {
    const auto has_name = [&](const NpyField& field) { return lower_case(field.name) == name; };
    const auto found = std::ranges::count_if(header_.fields, has_name);
    if (found != 1) refuse(input().name, "the array has {} fields named {}", found, name);
    return *std::ranges::find_if(header_.fields, has_name);
  }

  void check_shape() const {
    const std::vector<std::uint64_t>& shape = header_.shape;
    const bool is_matrix = !header_.structured && shape.size() == 2;
    if (is_matrix && shape[1] == names_.size()) return;
    if (shape.size() == 1 && (header_.structured || names_.size() == 1)) return;
    refuse(input().name, "the array's shape is ({}), not ({}){}", fmt::join(shape, ", "),
           header_.structured ? "N" : fmt::format("N, {}", names_.size()),
           is_matrix && shape[0] == names_.size() ? "; save its transpose" : "");
  }

  ColumnNames names_;
  NpyHeader header_;
  std::vector<NpyField> columns_;  // Each one's offset is that of its value in the first row.
  std::size_t row_stride_ = 0;
  std::size_t rows_read_ = 0;
};

}  // namespace

std::unique_ptr<NumberTable> open_npy_numbers(const Input& input, const ColumnNames& names) {
  return std::make_unique<NpyNumbers>(input, names);
}

}  // namespace warpgauge::formats
