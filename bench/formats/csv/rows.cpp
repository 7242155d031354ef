#include <array>
#include <memory>

#include <sys/mman.h>
#include <unistd.h>

#include "csv/csv.hpp"

namespace warpgauge::formats {
namespace {

/// Whether the field reads like "**Total:**", "East subtotal" or "Mean".
bool is_summary_label(std::string_view field) {
  constexpr std::array<std::string_view, 4> totals{"total", "totals", "subtotal", "subtotals"};
  // These count only alone, since they are also ordinary words.
  constexpr std::array<std::string_view, 5> statistics{"all", "sum", "average", "mean", "median"};
  const auto is_one_of = [](const auto& labels, std::string_view word) {
    return std::ranges::any_of(labels, [&](std::string_view label) {
      return std::ranges::equal(word, label, {}, to_lower);
    });
  };
  const auto first = std::ranges::find_if(field, is_letter);
  if (first == field.end()) return false;
  const auto last = std::find_if(field.rbegin(), field.rend(), is_letter);
  const std::string_view first_word(first, std::find_if_not(first, field.end(), is_letter));
  const std::string_view last_word(std::find_if_not(last, field.rend(), is_letter).base(),
                                   last.base());
  return is_one_of(totals, first_word) || is_one_of(totals, last_word) ||
         is_one_of(statistics, {first, last.base()});
}

}  // namespace

CsvRows::CsvRows(Input& input, CsvSchema schema) : input_(input), schema_(std::move(schema)) {
  decode_text(input);
  if (input.bytes.ends_with('\x1A')) input.bytes.pop_back();  // DOS ends a file with this byte.
  if (const std::size_t zero = input.bytes.find('\0'); zero != npos) {
    refuse(line_place(input, zero),
           "a zero byte: the file is damaged, or is not CSV in UTF-8 or UTF-16");
  }
  layout_ = find_layout(input, schema_);
  next_row_ = layout_.first_row;
}

bool CsvRows::next() {
  const std::string_view text = input_.bytes;
  while (next_row_ < text.size()) {
    row_ = next_row_;
    if (row_ - released_ >= 1 << 20) release_read_text();
    if (!is_digit(text[row_]) && is_comment()) {
      take_line(text, next_row_);
      continue;
    }
    next_row_ = record_.read(text, row_, delimiter());
    if (!record_.fault.empty()) refuse(place(), "{}", record_.fault);
    if (record_.fields.empty()) {
      // pandas writes a row of NaNs as bare delimiters, so unlike a blank line it is worth a note.
      if (record_.width > 1 && delimiter() != blanks) leave_out("of empty fields");
    } else if (std::ranges::equal(record_.fields, layout_.header)) {
      leave_out("with the header again");
    } else if (layout_.width > layout_.columns.size() && is_summary()) {
      leave_out("of totals");
    } else {
      if (record_.fields.size() != layout_.width) check_width();
      return true;
    }
  }
  for (const auto& [kind, left_out] : left_out_) {
    if (left_out.rows == 1) {
      note(input_, left_out.first_place, "passed over this row {}", kind);
    } else {
      note(input_, left_out.first_place, "passed over {} rows {}; this is the first", left_out.rows,
           kind);
    }
  }
  return false;
}

std::string CsvRows::place() const {
  const std::string_view kept = std::string_view(input_.bytes).substr(released_);
  return fmt::format("{}:{}", input_.name, released_lines_ + line_number(kept, row_ - released_));
}

/// Gives the memory of the rows that have been read back to the system, so that the whole text and
/// all its numbers are never held at once.
void CsvRows::release_read_text() {
  const std::string_view kept = std::string_view(input_.bytes).substr(released_);
  std::size_t size = row_ - released_;
  released_lines_ += line_number(kept, size) - 1;
  static const std::size_t page = sysconf(_SC_PAGESIZE);
  void* start = &input_.bytes[released_];
  if (std::align(page, page, start, size) != nullptr) {
    madvise(start, size / page * page, MADV_DONTNEED);
  }
  released_ = row_;
}

void CsvRows::leave_out(std::string_view kind) {
  LeftOut& left_out = left_out_[kind];
  if (++left_out.rows == 1) left_out.first_place = place();
}

/// A row that is labelled as a total is one for certain only if it lacks a value. It is data for
/// certain only if every row has that label, as in a column of "Total Station".
bool CsvRows::is_summary() {
  const auto found = std::ranges::find_if(record_.fields, is_summary_label);
  const std::string_view label = found == record_.fields.end() ? "" : *found;
  if (!label.empty() &&
      layout_.count_in_columns(record_.fields, schema_.is_value) < layout_.columns.size()) {
    return true;
  }
  if (!first_label_) first_label_ = {std::string(label), place()};
  if (label == first_label_->text) return false;
  const Label total = label.empty() ? *first_label_ : Label{std::string(label), place()};
  refuse(total.place,
         "the row labelled {} could be data or sum up other rows; remove it, or change its label",
         excerpt(total.text));
}

bool CsvRows::is_comment() const {
  const std::string_view text = input_.bytes;
  std::size_t start = text.find_first_not_of(delimiter() == '\t' ? " " : " \t", row_);
  if (start == npos || !has_comment_mark(text.substr(start))) return false;
  const std::string_view line = take_line(text, start);
  if (moves_columns(line, schema_, layout_)) {
    refuse(place(), "this header has the columns in another order than the rows above it");
  }
  CsvRecord row;
  row.read(line, 0, delimiter());
  // A spreadsheet writes "#N/A" or "#REF!" for a value that it lacks.
  const auto is_error = [](std::string_view field) {
    return field.size() > 1 && field[0] == '#' && is_letter(field[1]);
  };
  const bool has_values = layout_.count_in_columns(row.fields, schema_.is_value) > 0;
  if (!has_values && layout_.count_in_columns(row.fields, is_error) < 2) return true;

  // In a column that is not read, the mark is part of a label, such as "% fat".
  const bool has_label = std::ranges::count(layout_.columns, 0) == 0;
  if (has_label && delimiter() != blanks) return false;
  const bool is_spaced = is_blank(line[line.find_first_not_of("#%/")]);
  if (is_spaced || row.fields.size() != layout_.width) return true;
  if (has_label) return false;
  refuse(place(),
         "{} could be a value or start a comment; correct or quote a value, or put a space after "
         "the comment's mark",
         excerpt(row.fields.front()));
}

/// A row may be shorter than the header if it lacks only columns that are not read.
void CsvRows::check_width() const {
  const std::size_t width = record_.fields.size();
  const auto refuse_width = [&](std::string_view hint) {
    refuse(place(), "{} field{} in a table of {} columns{}", width, width == 1 ? "" : "s",
           layout_.width, hint);
  };
  if (width > layout_.width)
    refuse_width("; name every column in the header, and quote a value that holds the delimiter");
  const char last = input_.bytes[next_row_ - 1];
  const bool cut_off = !is_line_end(last) && last != delimiter();
  const std::string_view hint = cut_off ? "; is the file cut off?" : "";
  // Where blanks divide the fields, there is no telling which of them are missing.
  if (delimiter() == blanks) refuse_width(hint);
  for (std::size_t i = 0; i < layout_.columns.size(); ++i) {
    if (layout_.columns[i] < width) continue;
    refuse(place(), "column {}: no value{}", schema_.names[i], hint);
  }
  if (cut_off) refuse_width(hint);
}

void CsvRows::refuse_field(std::size_t column, std::string_view cause) const {
  const auto has_digit = [](std::string_view text) { return std::ranges::any_of(text, is_digit); };
  const bool may_be_units =
      row_ == layout_.first_row && std::ranges::none_of(record_.fields, has_digit);
  refuse(place(), "column {}: {}{}", schema_.names[column],
         field(column).empty() ? "no value" : cause,
         may_be_units ? "; remove this row if it holds units" : "");
}

}  // namespace warpgauge::formats
