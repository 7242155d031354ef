// A CSV file is read in three steps: record.cpp splits one row into fields, layout.cpp works out
// the delimiter and the columns from the first lines, and rows.cpp walks the data below them.
// Where a file could mean two things, it is refused.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "common/messages.hpp"

namespace warpgauge::formats {

/// As a delimiter, this stands for any run of spaces and tabs.
inline constexpr char blanks = ' ';

/// Whether a trimmed line begins as a comment or a Markdown code fence does.
constexpr bool has_comment_mark(std::string_view line) {
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//") ||
         line.starts_with("```");
}

/// One row of a CSV file.
struct CsvRecord {
  /// Without their quotes and outer spaces. Empty ones at the end of the row are left out.
  std::vector<std::string_view> fields;
  std::size_t width = 0;  // how many fields there were, with those empty ones
  /// Why the row could not be split to its end. Empty if it could.
  std::string_view fault;

  /// Splits the row at `offset`, and returns the offset of the next one.
  std::size_t read(std::string_view text, std::size_t offset, char delimiter);
};

/// The columns that a reader looks for.
struct CsvSchema {
  std::vector<std::string_view> names;       // in lower case, in the order of a file with no header
  bool (*is_value)(std::string_view field);  // tells data from a title or a header
};

/// Where a file keeps those columns.
struct CsvLayout {
  char delimiter = ',';
  std::vector<std::size_t> columns;   // for each of the schema's names, its field in a row
  std::size_t width = 0;              // how many fields a full row has
  std::size_t first_row = 0;          // the offset in the text at which the data starts
  std::vector<std::string> header{};  // its fields, unless it is a comment or there is none

  /// In how many of the columns a row with these fields satisfies `test`.
  std::size_t count_in_columns(const std::vector<std::string_view>& fields, auto test) const {
    return std::ranges::count_if(columns, [&](std::size_t column) {
      return column < fields.size() && test(fields[column]);
    });
  }
};

/// Works the layout out from the file's first lines, or refuses the file.
CsvLayout find_layout(const Input& input, const CsvSchema& schema);

/// Whether a comment is a header that has the schema's columns elsewhere than the layout has.
bool moves_columns(std::string_view comment, const CsvSchema& schema, const CsvLayout& layout);

/// Walks the data rows of a CSV file. Columns are numbered as in the schema.
class CsvRows {
 public:
  /// `input` must outlive this object, and its bytes are used up as the rows are read.
  CsvRows(Input& input, CsvSchema schema);

  char delimiter() const { return layout_.delimiter; }
  /// An upper bound, since a field and its delimiter take at least two bytes.
  std::size_t most_rows() const { return 1 + input_.bytes.size() / (2 * layout_.columns.size()); }

  /// Moves to the next row, past blank ones and comments. Returns false at the end of the file.
  bool next();
  std::string_view field(std::size_t column) const {
    return record_.fields[layout_.columns[column]];
  }

  /// "FILE:LINE" of the current row.
  std::string place() const;
  /// Refuses the file for what the current row holds in this column.
  [[noreturn]] void refuse_field(std::size_t column, std::string_view cause) const;

 private:
  /// Rows of one kind that hold no data.
  struct LeftOut {
    std::string first_place;
    std::size_t rows = 0;
  };

  struct Label {
    std::string text;  // empty, unless it reads like a total's
    std::string place;
  };

  bool is_comment() const;
  bool is_summary();
  void check_width() const;
  void leave_out(std::string_view kind);
  void release_read_text();

  Input& input_;
  CsvSchema schema_;
  CsvLayout layout_;
  CsvRecord record_;
  std::size_t row_ = 0;  // This and the next are offsets in the text.
  std::size_t next_row_ = 0;
  std::size_t released_ = 0;  // The text before this offset may no longer be read.
  std::size_t released_lines_ = 0;
  std::map<std::string_view, LeftOut> left_out_;
  std::optional<Label> first_label_;
};

}  // namespace warpgauge::formats
