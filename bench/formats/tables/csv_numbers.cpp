#include "common/numbers.hpp"
#include "csv/csv.hpp"
#include "tables/number_table.hpp"

namespace warpgauge::formats {
namespace {

/// Where the decimal mark is, be it a point or a comma.
std::size_t find_mark(std::string_view field) {
  const auto mark = std::ranges::find_if(field, [](char c) { return c == '.' || c == ','; });
  return mark == field.end() ? npos : mark - field.begin();
}

std::errc parse_with_mark(std::string_view field, std::size_t mark, auto& value) {
  if (mark == npos || field[mark] == '.') return parse_real(field, value);
  if (mark + 1 == field.size()) return std::errc::invalid_argument;
  std::string with_point(field);
  with_point[mark] = '.';
  return parse_real(with_point, value);
}

bool is_number(std::string_view field) {
  double value = 0;
  return parse_with_mark(field, find_mark(field), value) != std::errc::invalid_argument;
}

/// Whether the mark may group thousands, as in 1,234 but not in 0,234 or 1,23.
bool may_group_thousands(std::string_view field, std::size_t mark) {
  const std::size_t first = field.find_first_of("0123456789");
  return first < mark && mark - first <= 3 && field[first] != '0' && field.size() == mark + 4 &&
         std::ranges::all_of(field.substr(mark + 1), is_digit);
}

/// Whether the field would be a number without the marks that people put between thousands.
bool has_separators(std::string_view field) {
  constexpr std::string_view separators = ".,' \u00A0\u202F";  // The last two are no-break spaces.
  std::string digits(field);
  std::erase_if(digits, [&](char c) { return separators.find(c) != npos; });
  return digits.size() > 3 && !is_number(field) && is_number(digits);
}

/// Reads fields as numbers, and holds the whole file to one decimal mark.
class CsvNumbers final : public NumberTable {
 public:
  CsvNumbers(Input& input, const ColumnNames& names)
      : NumberTable(input), rows_(input, {names, is_number}) {}

  std::size_t most_rows() const override { return rows_.most_rows(); }
  bool holds_floats(std::size_t /*column*/) const override { return false; }
  double as_double(std::size_t column) override { return number<double>(column); }

  bool next() override {
    if (rows_.next()) return true;
    if (mark_ == 0 || mark_is_certain_) return false;
    refuse(first_marked_place_,
           "the '{}' in {} could mark decimals or thousands, and no number in the file shows "
           "which; remove it, or append a 0 if it marks decimals",
           mark_, first_marked_);
  }

  void refuse_value(std::size_t column, std::string_view fault) const override {
    rows_.refuse_field(column, fmt::format("{} {}", excerpt(rows_.field(column)), fault));
  }

 private:
  float nearest_float(std::size_t column) override { return number<float>(column); }

  template <class Real>
  Real number(std::size_t column) {
    Real value = 0;
    const char known_mark = mark_is_certain_ ? mark_ : '\0';
    if (parse_short_decimal(rows_.field(column), known_mark, value)) return value;
    return any_number<Real>(column);
  }

  /// This stays out of line, so that the common case above is small and quick.
  template <class Real>
  [[gnu::noinline]] Real any_number(std::size_t column) {
    const std::string_view field = rows_.field(column);
    Real value = 0;
    const std::size_t mark = find_mark(field);
    if (const std::errc failure = parse_with_mark(field, mark, value); failure != std::errc{}) {
      refuse_value(column, has_separators(field) ? "is not a number; remove thousands separators"
                                                 : describe(failure));
    }
    if (mark != npos && (field[mark] != mark_ || !mark_is_certain_)) note_mark(column, mark);
    return value;
  }

  /// Semicolons imply a decimal comma, and other delimiters a point. The other mark is accepted
  /// once some number shows that it does not group thousands.
  void note_mark(std::size_t column, std::size_t mark) {
    const std::string_view field = rows_.field(column);
    // Thousands are not grouped before an exponent, so there either mark is safe.
    if (std::ranges::any_of(field, is_letter)) return;
    if (mark_ == 0) {
      mark_ = field[mark];
      first_marked_ = excerpt(field);
      first_marked_place_ = rows_.place();
    } else if (field[mark] != mark_) {
      refuse_value(column, fmt::format("has another decimal mark than {} at {}; use one mark, and "
                                       "no thousands separators",
                                       first_marked_, first_marked_place_));
    }
    const char implied = rows_.delimiter() == ';' ? ',' : '.';
    mark_is_certain_ = mark_ == implied || !may_group_thousands(field, mark);
  }

  CsvRows rows_;
  char mark_ = 0;  // This stays 0 until a number has a decimal mark.
  bool mark_is_certain_ = false;
  std::string first_marked_;
  std::string first_marked_place_;
};

}  // namespace

std::unique_ptr<NumberTable> open_csv_numbers(Input& input, const ColumnNames& names) {
  return std::make_unique<CsvNumbers>(input, names);
}

}  // namespace warpgauge::formats
