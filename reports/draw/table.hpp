#pragma once

#include <string>
#include <utility>
#include <vector>

namespace warpgauge::reports {

enum class Align { left, right };
enum class Emphasis { plain, best, bad };

/// A cell names its column, so that a title and its value stand together in the code.
struct Cell {
  std::string column;
  std::string text;
  Align align = Align::right;
};

/// A cell of words, which unlike numbers are aligned to the left.
Cell words(std::string column, std::string text);

/// Plain text in lines that all have the same columns. Each renderer escapes the text, leaves out
/// the columns that are empty, and gives nothing for a table with no lines.
struct TextTable {
  struct Line {
    std::vector<Cell> cells;
    std::string group;  // a heading, shown once above the lines that share it
    Emphasis emphasis;
  };

  std::string title;
  std::vector<Line> lines{};
  bool folded = false;  // in a report, it stays behind its title until the reader opens it
  std::vector<std::string> notes{};  // sentences that follow the last line

  void add(std::vector<Cell> cells, std::string group = {}, Emphasis emphasis = Emphasis::plain) {
    lines.push_back({std::move(cells), std::move(group), emphasis});
  }
  /// Adds those that are not there yet.
  void add_notes(const std::vector<std::string>& sentences);
};

/// Folds a table that has more than `most` lines.
TextTable folded_past(TextTable table, std::size_t most);
/// Keeps the first `most` lines, and says so in the title.
TextTable first_lines(TextTable table, std::size_t most);

std::string to_terminal(const TextTable& table);
std::string to_markdown(const TextTable& table);
std::string to_html(const TextTable& table);

}  // namespace warpgauge::reports
