#include "csv/csv.hpp"

namespace warpgauge::formats {
namespace {

constexpr std::size_t max_columns = 65536;

/// The quote that closes a field whose text starts at `offset`. Doubled quotes are part of it.
std::size_t closing_quote(std::string_view text, std::size_t offset) {
  std::size_t quote = text.find('"', offset);
  while (quote != npos && text.substr(quote).starts_with("\"\"")) quote = text.find('"', quote + 2);
  return quote;
}

/// Also trims the no-break spaces that come with text from a web page.
std::string_view trim_field(std::string_view field) {
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  if (field.empty() || (is_visible(field.front()) && is_visible(field.back()))) return field;
  field = trim(field);
  while (field.starts_with("\u00A0")) field = trim(field.substr(2));
  while (field.ends_with("\u00A0")) field = trim(field.substr(0, field.size() - 2));
  return field;
}

}  // namespace

std::size_t CsvRecord::read(std::string_view text, std::size_t offset, char delimiter) {
  fields.clear();
  fault = {};
  const char other_delimiter = delimiter == blanks ? '\t' : delimiter;
  std::size_t at = offset;
  const auto at_row_end = [&] { return at == text.size() || is_line_end(text[at]); };
  const auto at_field_end = [&] {
    return at_row_end() || text[at] == delimiter || text[at] == other_delimiter;
  };
  const auto at_padding = [&] {
    return at < text.size() && is_blank(text[at]) && (delimiter == blanks || text[at] != delimiter);
  };

  for (;; ++at) {
    while (at_padding()) ++at;
    std::size_t start = at;
    std::size_t end = 0;
    if (at < text.size() && text[at] == '"') {
      end = closing_quote(text, ++start);
      at = end == npos ? text.size() : end + 1;
      while (!at_field_end() && at_padding()) ++at;
      if (end == npos) fault = "a quote is never closed; is the file cut off?";
      if (!at_field_end()) fault = "text follows a closing quote; is a quote missing?";
    } else {
      while (!at_field_end()) ++at;
      end = at;
    }
    if (fields.size() == max_columns) fault = "over the limit of 65536 columns";
    if (!fault.empty()) break;
    const std::string_view field = trim_field({text.data() + start, end - start});
    fields.emplace_back(field.data(), field.size());
    if (at_row_end()) break;
  }
  width = fields.size();
  while (!fields.empty() && fields.back().empty()) fields.pop_back();

  // A faulty row may be a comment or a title, whose quotes do not reach into the next line.
  if (!fault.empty()) at = offset;
  take_line(text, at);
  return at;
}

}  // namespace warpgauge::formats
