#include <optional>

#include "csv/csv.hpp"

namespace warpgauge::formats {
namespace {

using Fields = std::vector<std::string_view>;
using Names = std::vector<std::string>;

constexpr std::size_t max_lines_above_data = 1000;

// The comma comes late because it may be a decimal mark, and blanks last because they may pad.
constexpr std::string_view usual_delimiters = "\t;|, ";

Fields split(std::string_view row, char delimiter) {
  CsvRecord record;
  record.read(row, 0, delimiter);
  return record.fields;
}

/// "X (mm)" and 'x' both name the column x.
std::string column_name(std::string_view field) {
  if (field.ends_with(')') || field.ends_with(']')) {
    field = trim(field.substr(0, field.find_first_of("([")));
  }
  if (field.size() > 2 && field.starts_with('\'') && field.ends_with('\'')) {
    field = field.substr(1, field.size() - 2);
  }
  return lower_case(field);
}

/// Whether the field is a unit in brackets, or a piece of a rule such as "---".
bool is_decoration(std::string_view field) {
  const bool bracketed = (field.starts_with('(') && field.ends_with(')')) ||
                         (field.starts_with('[') && field.ends_with(']'));
  if (bracketed) return field.size() > 2 && !is_digit(field[1]);
  return field.size() >= 3 && field.find_first_not_of("-=:") == npos;
}

Names column_names(std::string_view row, char delimiter) {
  Names names;
  for (const std::string_view field : split(row, delimiter)) {
    // Where blanks divide the columns, "x (mm)" is still one of them.
    if (delimiter != blanks || !is_decoration(field)) names.push_back(column_name(field));
  }
  return names;
}

/// Each way to read a line as names, also as NumPy and others write them: "# columns: x y z".
std::vector<Names> readings_as_names(std::string_view line) {
  std::vector<Names> readings;
  for (const std::size_t start : {line.find_first_not_of("#%/ "), line.find(':') + 1}) {
    if (start >= line.size() || has_comment_mark(line.substr(start))) continue;
    for (const char delimiter : usual_delimiters) {
      readings.push_back(column_names(line.substr(start), delimiter));
    }
  }
  return readings;
}

/// The place of each of the schema's columns among the names. It is empty unless all are there.
std::vector<std::size_t> find_columns(const Names& names, const CsvSchema& schema) {
  std::vector<std::size_t> columns;
  for (const std::string_view name : schema.names) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) return {};
    columns.push_back(found - names.begin());
  }
  return columns;
}

/// The same for the names that pandas and R give to columns that have none: 0, 1 or V1, V2.
std::vector<std::size_t> find_numbered_columns(const Names& names, const CsvSchema& schema) {
  // An empty first field stands above the row names.
  const std::size_t first = !names.empty() && names.front().empty() ? 1 : 0;
  if (names.size() != first + schema.names.size()) return {};
  for (const auto& [prefix, start] : {std::pair("", 0U), {"v", 1U}, {"x", 1U}}) {
    std::vector<std::size_t> columns;
    for (std::size_t i = first; i < names.size(); ++i) {
      if (names[i] == fmt::format("{}{}", prefix, start + i - first)) columns.push_back(i);
    }
    if (columns.size() == schema.names.size()) return columns;
  }
  return {};
}

/// The delimiter that a line such as Excel's "sep=;" names.
std::optional<char> declared_delimiter(std::string_view line) {
  if (line.starts_with('"') && line.ends_with('"')) line = line.substr(1, line.size() - 2);
  if (line.size() > 5 || !lower_case(line).starts_with("sep=")) return std::nullopt;
  return line.size() == 5 ? line[4] : blanks;
}

/// Tries each delimiter on the file's first lines. It looks for a header that holds the schema's
/// names, and failing that for the first row of values.
class LayoutFinder {
 public:
  LayoutFinder(const Input& input, const CsvSchema& schema) : input_(input), schema_(schema) {
    for (std::size_t at = 0; at < input.bytes.size() && lines_.size() < max_lines_above_data;) {
      const std::size_t start = at;
      const std::string_view line = trim(take_line(input.bytes, at));
      if (const std::optional<char> declared = declared_delimiter(line)) {
        delimiters_ = *declared;
      } else if (line.find_first_not_of(",; \t") != npos) {
        lines_.push_back({start, line});
      }
    }
  }

  CsvLayout find() const {
    if (std::optional<CsvLayout> layout = with_header()) return *layout;
    for (const Line& line : lines_) {
      if (has_comment_mark(line.text)) continue;
      for (const char delimiter : delimiters_) {
        const Fields fields = split(from(line.offset), delimiter);
        if (count_values(fields) < schema_.names.size()) continue;
        return without_header({delimiter, {}, fields.size(), line.offset});
      }
    }
    const auto first = std::ranges::find_if_not(lines_, has_comment_mark, &Line::text);
    if (first == lines_.end()) refuse(input_.name, "the file holds no header and no data");
    refuse_as_header(*first);
  }

 private:
  struct Line {
    std::size_t offset;
    std::string_view text;
  };

  /// A quoted field may hold line ends, so a row is split from all of the remaining text.
  std::string_view from(std::size_t offset) const {
    return std::string_view(input_.bytes).substr(offset);
  }

  std::size_t count_values(const auto& fields) const {
    return std::ranges::count_if(fields, schema_.is_value);
  }

  bool holds_only_values(const Line& line) const {
    return std::ranges::any_of(delimiters_, [&](char delimiter) {
      const Fields fields = split(from(line.offset), delimiter);
      return fields.size() >= schema_.names.size() && count_values(fields) == fields.size();
    });
  }

  std::optional<std::string_view> repeated_name(const Names& names) const {
    for (const std::string_view name : schema_.names) {
      if (std::ranges::count(names, name) > 1) return name;
    }
    return std::nullopt;
  }

  /// The layout that the line gives as a header, if it names or numbers the schema's columns.
  std::optional<CsvLayout> as_header(const Line& line) const {
    for (const char delimiter : delimiters_) {
      const Names names = column_names(from(line.offset), delimiter);
      CsvLayout layout{delimiter, find_columns(names, schema_), names.size()};
      if (layout.columns.empty()) layout.columns = find_numbered_columns(names, schema_);
      if (layout.columns.empty() || count_values(names) == names.size()) continue;
      if (const std::optional<std::string_view> repeated = repeated_name(names)) {
        if (delimiter == blanks) continue;  // A sentence may well repeat a word.
        refuse(line_place(input_, line.offset), "two columns are named {}; rename one", *repeated);
      }
      CsvRecord header;
      layout.first_row = header.read(input_.bytes, line.offset, delimiter);
      layout.header.assign(header.fields.begin(), header.fields.end());
      if (line.text.starts_with('"')) allow_for_row_names(layout);
      return layout;
    }
    return std::nullopt;
  }

  /// R quotes the header, and starts each row with a quoted name that the header leaves out.
  void allow_for_row_names(CsvLayout& layout) const {
    CsvRecord row;
    row.read(input_.bytes, layout.first_row, layout.delimiter);
    // A data row's field is a view of the text below the header, so a character precedes it.
    const auto is_quoted = [](std::string_view field) { return *(field.data() - 1) == '"'; };
    if (row.width != layout.width + 1 || row.fields.empty() || !is_quoted(row.fields[0])) return;
    // Between commas, a row of quoted numbers comes from a program that quotes every field.
    if (layout.delimiter != blanks && count_values(row.fields) == row.width &&
        std::ranges::all_of(row.fields, is_quoted)) {
      return;
    }
    ++layout.width;
    for (std::size_t& column : layout.columns) ++column;
  }

  /// A title may happen to hold the names too, so the last header above the data counts.
  std::optional<CsvLayout> with_header() const {
    std::optional<CsvLayout> layout;
    const auto count_in_row = [&](std::size_t offset, auto test) {
      return layout->count_in_columns(split(from(offset), layout->delimiter), test);
    };
    for (const Line& line : lines_) {
      if (layout && count_in_row(line.offset, schema_.is_value) > 0) break;
      if (has_comment_mark(line.text)) continue;
      std::optional<CsvLayout> header = as_header(line);
      if (!header && holds_only_values(line)) break;
      if (header) layout = std::move(header);
    }
    if (layout && count_in_row(layout->first_row, is_decoration) == schema_.names.size()) {
      layout->first_row = CsvRecord().read(input_.bytes, layout->first_row, layout->delimiter);
    }
    return layout;
  }

  /// The schema's columns, if a comment is a header for rows of this width.
  std::vector<std::size_t> commented_columns(const Line& line, std::size_t width) const {
    bool hints_at_another_order = false;
    for (const Names& names : readings_as_names(line.text)) {
      std::vector<std::size_t> columns = find_columns(names, schema_);
      if (!columns.empty() && names.size() == width && !repeated_name(names)) return columns;
      if (!std::ranges::is_sorted(columns)) hints_at_another_order = true;
    }
    if (!hints_at_another_order) return {};
    refuse(line_place(input_, line.offset),
           "this comment names the columns in another order, but is no header for {} of them; make "
           "it one, or remove it",
           width);
  }

  /// "# weight label" is a header and "# made today" is not, but only the user can tell.
  bool could_name_columns(const Line& line, std::size_t width) const {
    return std::ranges::any_of(readings_as_names(line.text), [&](const Names& names) {
      return names.size() == width && count_values(names) == 0;
    });
  }

  /// Completes the layout of the first row of values, by judging the lines above that row.
  CsvLayout without_header(CsvLayout layout) const {
    const std::size_t first_values = layout.first_row;
    const Line* other_names = nullptr;
    for (const Line& line : lines_) {
      if (line.offset == first_values) break;
      const Fields fields = split(from(line.offset), layout.delimiter);
      const std::size_t values = count_values(fields);
      const bool by_blanks = layout.delimiter == blanks;
      if (could_name_columns(line, layout.width)) other_names = &line;
      // A line with some values may be a faulty row, such as "#N/A,2,3". CsvRows must see it.
      bool may_be_row = values > 0;
      if (has_comment_mark(line.text)) {
        const std::vector<std::size_t> columns = commented_columns(line, layout.width);
        if (!columns.empty()) layout.columns = columns;
      } else {
        if (by_blanks) may_be_row = 2 * values >= fields.size();  // A title may hold a number.
        const bool fits = by_blanks ? fields.size() == layout.width : fields.size() >= layout.width;
        if (fits && !may_be_row) refuse_as_header(line);
      }
      if (may_be_row) layout.first_row = std::min(layout.first_row, line.offset);
    }

    if (!layout.columns.empty()) return layout;
    if (other_names != nullptr) {
      refuse(line_place(input_, other_names->offset),
             "{} could be a header with other names; put the header {} above the data",
             excerpt(other_names->text), fmt::join(schema_.names, ", "));
    }
    const Names first_row = column_names(from(first_values), layout.delimiter);
    if (!find_numbered_columns(first_row, schema_).empty()) {
      refuse(line_place(input_, first_values),
             "{} could be data, or the header that pandas gives unnamed columns; replace it with "
             "the header {}, or put that above it",
             fmt::join(first_row, ", "), fmt::join(schema_.names, ", "));
    }
    if (layout.width != schema_.names.size()) {
      refuse(line_place(input_, first_values), "{} columns and no header that names {}; add one",
             layout.width, fmt::join(schema_.names, ", "));
    }
    for (std::size_t i = 0; i < layout.width; ++i) layout.columns.push_back(i);
    return layout;
  }

  [[noreturn]] void refuse_as_header(const Line& line) const {
    Fields missing = schema_.names;
    for (const Names& names : readings_as_names(line.text)) {
      for (const std::string& name : names) std::erase(missing, name);
    }
    const bool lacks_some = !missing.empty() && missing.size() < schema_.names.size();
    refuse(line_place(input_, line.offset), "expected the columns {}, but found {}{}",
           fmt::join(schema_.names, ", "), excerpt(line.text),
           lacks_some ? fmt::format(", which lacks {}", fmt::join(missing, ", ")) : "");
  }

  const Input& input_;
  const CsvSchema& schema_;
  std::string delimiters_{usual_delimiters};
  std::vector<Line> lines_;  // the file's first lines, without the blank ones
};

}  // namespace

CsvLayout find_layout(const Input& input, const CsvSchema& schema) {
  return LayoutFinder(input, schema).find();
}

bool moves_columns(std::string_view comment, const CsvSchema& schema, const CsvLayout& layout) {
  return std::ranges::any_of(readings_as_names(comment), [&](const Names& names) {
    const std::vector<std::size_t> columns = find_columns(names, schema);
    return names.size() == layout.width && !columns.empty() && columns != layout.columns;
  });
}

}  // namespace warpgauge::formats
