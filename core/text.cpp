#include "warpgauge/internal/text.hpp"

#include <nlohmann/json.hpp>

#include "warpgauge/internal/json.hpp"

namespace warpgauge::core {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Puts `quote` around `text`, and writes each `quote` inside it as `escaped_quote`.
std::string enclose(std::string_view text, char quote, std::string_view escaped_quote) {
  std::string enclosed(1, quote);
  for (const char& c : text) {
    enclosed += c == quote ? escaped_quote : std::string_view(&c, 1);
  }
  return enclosed + quote;
}

}  // namespace

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%^";
  if (!text.empty() && text.find_first_not_of(plain) == none) return std::string(text);
  return enclose(text, '\'', R"('\'')");
}

std::string csv_cell(std::string_view text) {
  std::string cell(text);
  // A spreadsheet runs a formula whether or not it is quoted, and ignores the spaces before it.
  const std::size_t first = text.find_first_not_of(" \t\n\v\f\r");
  const bool is_formula = first != none && text.find_first_of("=+-@") == first;
  if (is_formula || text.starts_with('\t') || text.starts_with('\r')) cell.insert(0, 1, '\'');
  if (cell.find_first_of(",;\"\t\r\n") == none) return cell;
  return enclose(cell, '"', R"("")");
}

std::string json_string(std::string_view bytes) {
  return Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string valid_utf8(std::string_view bytes) {
  // The JSON library mends text as it writes it, so reading that back gives the mended text.
  return Json::parse(json_string(bytes)).get<std::string>();
}

}  // namespace warpgauge::core
