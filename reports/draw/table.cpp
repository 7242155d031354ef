#include "draw/table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "text.hpp"

namespace warpgauge::reports {
namespace {

constexpr int screenful = 25;  // lines, after which a terminal gets the titles again

/// The lines without the columns that are empty, after a first line that holds the titles.
std::vector<TextTable::Line> lines_to_show(const TextTable& table) {
  std::vector<TextTable::Line> shown{{{}, "", Emphasis::plain}};
  for (const TextTable::Line& line : table.lines) shown.push_back({{}, line.group, line.emphasis});
  for (std::size_t i = 0; i < table.lines.front().cells.size(); ++i) {
    const auto is_empty = [i](const TextTable::Line& line) {
      return line.cells.at(i).text.empty();
    };
    if (std::ranges::all_of(table.lines, is_empty)) continue;
    const Cell& first = table.lines.front().cells[i];
    shown[0].cells.push_back({first.column, first.column, first.align});
    for (std::size_t row = 0; row < table.lines.size(); ++row) {
      shown[row + 1].cells.push_back(table.lines[row].cells[i]);
    }
  }
  // Only the first line of a group keeps its heading.
  for (std::size_t row = shown.size() - 1; row > 0; --row) {
    if (shown[row].group == shown[row - 1].group) shown[row].group.clear();
  }
  return shown;
}

std::string padded(const TextTable::Line& line, const std::vector<std::size_t>& widths) {
  std::string text = "  ";
  for (std::size_t i = 0; i < widths.size(); ++i) {
    const std::string cell = printable(line.cells[i].text);
    const std::string gap(widths[i] - length(cell), ' ');
    text += "  " + (line.cells[i].align == Align::left ? cell + gap : gap + cell);
  }
  return text.erase(text.find_last_not_of(' ') + 1) + "\n";
}

std::string html_row(const TextTable::Line& line, std::string_view tag) {
  std::string html = "<tr>";
  if (line.emphasis == Emphasis::best) html = R"(<tr class="best">)";
  if (line.emphasis == Emphasis::bad) html = R"(<tr class="bad">)";
  for (const Cell& cell : line.cells) {
    const std::string_view style = cell.align == Align::left ? R"( class="text")" : "";
    html += fmt::format("<{0}{1}>{2}</{0}>", tag, style, escape_xml(cell.text));
  }
  return html + "</tr>\n";
}

}  // namespace

Cell words(std::string column, std::string text) {
  return {std::move(column), std::move(text), Align::left};
}

void TextTable::add_notes(const std::vector<std::string>& sentences) {
  for (const std::string& sentence : sentences) add_once(notes, sentence);
}

TextTable folded_past(TextTable table, std::size_t most) {
  if (table.lines.size() > most) table.folded = true;
  return table;
}

TextTable first_lines(TextTable table, std::size_t most) {
  if (table.lines.size() <= most) return table;
  const std::string cut = fmt::format("(the first {} of {} lines)", most, table.lines.size());
  table.title = join({table.title, cut}, " ");
  table.lines.resize(most);
  return table;
}

std::string to_terminal(const TextTable& table) {
  if (table.lines.empty()) return {};
  const std::vector<TextTable::Line> lines = lines_to_show(table);
  std::vector<std::size_t> widths(lines[0].cells.size());
  for (const TextTable::Line& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], length(printable(line.cells[i].text)));
    }
  }
  std::string text = wrap(table.title, "  ");
  int since_titles = 0;
  for (const TextTable::Line& line : lines) {
    if (!line.group.empty() && since_titles > screenful) {
      text += "\n" + padded(lines[0], widths);
      since_titles = 1;
    }
    text += wrap(line.group, "  ") + padded(line, widths);
    ++since_titles;
  }
  for (const std::string& note : table.notes) text += wrap(note, "  ");
  return text + "\n";
}

std::string to_markdown(const TextTable& table) {
  if (table.lines.empty()) return {};
  std::vector<TextTable::Line> lines = lines_to_show(table);
  // Markdown has no cell that spans columns, so groups get a column of their own.
  const bool grouped = std::ranges::any_of(lines, [](auto& line) { return !line.group.empty(); });
  lines[0].group = "case";
  std::string text;
  for (const TextTable::Line& line : lines) {
    text += grouped ? "| " + escape_markdown(line.group) + " |" : "|";
    for (const Cell& cell : line.cells) {
      const bool is_name = &cell == &line.cells.front() && !cell.text.empty();
      const std::string_view bold = is_name && line.emphasis != Emphasis::plain ? "**" : "";
      text += fmt::format(" {0}{1}{0} |", bold, escape_markdown(cell.text));
    }
    if (&line == &lines.front()) {
      text += grouped ? "\n|---|" : "\n|";
      for (const Cell& cell : line.cells) text += cell.align == Align::left ? "---|" : "--:|";
    }
    text += "\n";
  }
  for (const std::string& note : table.notes) text += "\n" + escape_markdown(note) + "\n";
  if (table.folded) return fold(table.title, "\n" + text + "\n") + "\n";
  return (table.title.empty() ? "" : escape_markdown(table.title) + ":\n\n") + text + "\n";
}

std::string to_html(const TextTable& table) {
  if (table.lines.empty()) return {};
  const std::vector<TextTable::Line> lines = lines_to_show(table);
  std::string html =
      "<div class=\"scroll\"><table>\n<thead>" + html_row(lines[0], "th") + "</thead><tbody>\n";
  for (std::size_t row = 1; row < lines.size(); ++row) {
    if (!lines[row].group.empty()) {
      html += fmt::format("<tr class=\"group\"><th colspan=\"{}\">{}</th></tr>\n",
                          lines[row].cells.size(), escape_xml(lines[row].group));
    }
    html += html_row(lines[row], "td");
  }
  html += "</tbody></table></div>\n";
  for (const std::string& note : table.notes) {
    html += "<p class=\"note\">" + escape_xml(note) + "</p>\n";
  }
  if (table.folded) return fold(table.title, html);
  if (table.title.empty()) return html;
  return "<p class=\"caption\">" + escape_xml(table.title) + "</p>\n" + html;
}

}  // namespace warpgauge::reports
