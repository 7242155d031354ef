#include "text.hpp"

#include <algorithm>
#include <cctype>

#include "warpgauge/internal/text.hpp"

namespace warpgauge::reports {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// Takes one character in UTF-8, whose bytes compare as its code point does.
bool is_printable(std::string_view c) {
  const bool control = c < " " || (c >= "\x7F" && c < "\u00A0");
  const bool reorders_text = (c > "\u2029" && c < "\u202F") || (c > "\u2065" && c < "\u206A");
  const bool outside_xml = c > "\uFFFD" && c < "\U00010000";
  return !control && !reorders_text && !outside_xml;
}

/// Where the code point with this index starts.
std::size_t byte_offset(std::string_view text, std::size_t index) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (!is_continuation(text[offset]) && index-- == 0) return offset;
  }
  return text.size();
}

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

/// Whether text[i] could start markup, a list, a link or a mention.
bool is_markdown_syntax(std::string_view text, std::size_t i) {
  const std::string_view before = text.substr(0, i);
  const std::string_view after = text.substr(i + 1);
  switch (text[i]) {
    case '_':
      return before.empty() || after.empty() || !is_word_character(before.back()) ||
             !is_word_character(after.front());
    case '-':
    case '+':
    case '=':
      return before.find_first_not_of(' ') == std::string_view::npos;
    case ':':
      return after.starts_with("//");
    case '.':
    case ')':
      return before.ends_with("www") ||
             (after.starts_with(' ') &&
              before.find_first_not_of(" 0123456789") == std::string_view::npos);
    default:
      return std::string_view("\\`*[]|~#$@").find(text[i]) != std::string_view::npos;
  }
}

}  // namespace

std::string printable(std::string_view text) {
  const std::string valid = core::valid_utf8(text);
  std::string clean;
  for (std::string_view rest = valid; !rest.empty();) {
    const std::string_view c = rest.substr(0, byte_offset(rest, 1));
    rest.remove_prefix(c.size());
    const std::string_view stand_in = c == "\n" || c == "\r" || c == "\t" ? " " : "\uFFFD";
    clean += is_printable(c) ? c : stand_in;
  }
  return clean;
}

std::string escape_xml(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr const char* entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  for (const char c : printable(text)) {
    const std::size_t index = special.find(c);
    escaped += index < special.size() ? entities[index] : std::string_view(&c, 1);
  }
  return escaped;
}

std::string escape_markdown(std::string_view text) {
  const std::string clean = printable(text);
  std::string escaped;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    const char c = clean[i];
    if (c == '&' || c == '<' || c == '>') {
      escaped += escape_xml({&c, 1});
      continue;
    }
    if (is_markdown_syntax(clean, i)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string fold(std::string_view summary, const std::string& markup) {
  if (markup.empty()) return {};
  return "<details><summary>" + escape_xml(summary) + "</summary>\n" + markup + "</details>\n";
}

std::string markdown_code_block(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fence + "\n" + printable(text) + "\n" + fence + "\n";
}

std::size_t length(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string shorten(std::string_view text, std::size_t most) {
  std::string clean = printable(text);
  const std::size_t count = length(clean);
  if (count <= most) return clean;
  const std::size_t head = most / 2;
  const std::size_t tail = most - head - 1;
  return clean.substr(0, byte_offset(clean, head)) + "…" +
         clean.substr(byte_offset(clean, count - tail));
}

std::string wrap(std::string_view text, std::string_view indent, std::size_t width) {
  const std::string clean = printable(text);
  std::string lines;
  std::string lead(indent);
  for (std::string_view rest = clean; !rest.empty();) {
    const std::size_t room = byte_offset(rest, width - lead.size());
    std::size_t end = room == rest.size() ? room : rest.rfind(' ', room);
    if (end == std::string_view::npos) end = std::min(rest.find(' '), rest.size());
    lines.append(lead).append(rest.substr(0, end)).append("\n");
    rest.remove_prefix(std::min(end + 1, rest.size()));
    lead = std::string(indent) + "  ";
  }
  return lines;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (!text.empty() && !part.empty()) text += separator;
    text += part;
  }
  return text;
}

std::string list_in_words(std::vector<std::string> names, std::size_t most) {
  if (names.empty()) return {};
  if (names.size() > most) {
    const std::size_t more = names.size() - most;
    names.resize(most);
    names.push_back(std::to_string(more) + " more");
  }
  const std::string last = names.back();
  names.pop_back();
  return join({join(names, ", "), last}, " and ");
}

std::string count_of(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string if_known(double value, std::string (*format)(double), std::string_view suffix) {
  return value > 0 ? format(value).append(suffix) : "";
}

void add_once(std::vector<std::string>& values, const std::string& value) {
  if (std::ranges::find(values, value) == values.end()) values.push_back(value);
}

}  // namespace warpgauge::reports
