#include <fstream>
#include <system_error>

#include "documents/documents.hpp"
#include "privacy.hpp"
#include "store/foreign_files.hpp"
#include "warpgauge/internal/atomic_file.hpp"

namespace warpgauge::reports {
namespace {

namespace fs = std::filesystem;

/// What every release's file of one kind holds, and a user's own file does not.
struct Signature {
  std::string_view start;
  std::string_view later_line{};  // how some line after that begins, where the start is not enough
};

constexpr Signature page_signature{"<!DOCTYPE html>\n", "<title>warpgauge · "};
constexpr Signature markdown_signature{"# warpgauge report\n", "| item | value |"};
constexpr Signature csv_signature{"run,host,gpu,commit,name,workload,variant,path,"};
constexpr Signature chart_signature{R"(<svg class="chart" xmlns=)"};

bool is_ours(const fs::path& path, const Signature& signature) {
  std::ifstream file(path, std::ios::binary);
  std::string text(signature.start.size(), '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (text != signature.start) return false;
  while (!text.starts_with(signature.later_line)) {
    if (!std::getline(file, text)) return false;
  }
  return true;
}

void replace_report(const fs::path& path, std::string_view contents, const Signature& signature) {
  if (holds_data(path) && !is_ours(path, signature)) move_aside(path);
  write_atomically(path, contents);
}

/// Checks both the name and the contents, so that a copy which a user renamed stays.
bool is_generated_chart(const fs::directory_entry& file) {
  const std::string name = file.path().filename().string();
  const std::size_t digits = name.find_first_not_of("0123456789");
  if (!name.ends_with(".svg") || digits < 3 || name[digits] != '-') return false;
  return file.is_regular_file() && is_ours(file.path(), chart_signature);
}

void remove_stale_charts(const fs::path& folder, const MarkdownReport& report) {
  std::error_code ignored;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
    const bool current = report.charts.contains(file.path().filename());
    if (!current && is_generated_chart(file)) fs::remove(file.path(), ignored);
  }
}

}  // namespace

void write_reports(std::span<const core::Results> runs, const fs::path& folder,
                   const ReportOptions& options) {
  const std::vector<core::Results> shared = for_sharing(runs);
  const std::vector<Run> analysed = analyse(shared, options);
  const MarkdownReport markdown = render_markdown(analysed);
  replace_report(folder / "report.html", render_html(analysed), page_signature);
  replace_report(folder / "results.csv", render_csv(runs, options), csv_signature);
  for (const auto& [name, svg] : markdown.charts) {
    replace_report(folder / chart_folder / name, svg, chart_signature);
  }
  replace_report(folder / "report.md", markdown.text, markdown_signature);
  remove_stale_charts(folder / chart_folder, markdown);
}

}  // namespace warpgauge::reports
