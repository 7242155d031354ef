#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "analysis/findings.hpp"
#include "documents/documents.hpp"
#include "text.hpp"

namespace warpgauge::reports {
namespace {

// The report is meant for a pull request, so the workloads share these budgets.
constexpr std::size_t chart_bytes = 500'000;
constexpr std::size_t table_lines = 1200;
constexpr std::size_t most_charts = 8;  // for each workload and run
constexpr std::size_t most_listed = 30;
constexpr std::size_t open_lines = 30;

std::string paragraph(std::string_view text) { return escape_markdown(text) + "\n\n"; }

std::string heading(int level, std::string_view text) {
  return std::string(level, '#') + " " + paragraph(text);
}

std::string bullets(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most_listed); ++i) {
    text += "- " + escape_markdown(items[i]) + "\n";
  }
  if (items.size() > most_listed) {
    text += fmt::format("- and {} more\n", items.size() - most_listed);
  }
  return items.empty() ? "" : text + "\n";
}

std::string status(const ResultsFile& file) {
  const core::Results& results = *file.results;
  std::string text =
      "**" + escape_markdown(join({file.label, pass_count_sentence(results)}, ": ")) + "**\n\n";
  for (const std::string& note : notes_of(results)) text += "> " + paragraph(note);
  for (std::size_t i = 0; i < std::min(results.failures.size(), most_listed); ++i) {
    const core::Failure& failure = results.failures[i];
    text += paragraph(fmt::format("{}, {}: {}", failure.id.name(), failure.status,
                                  shorten(failure.message, 1000)));
    if (!failure.reproduce.empty()) text += markdown_code_block(failure.reproduce) + "\n";
  }
  if (results.failures.size() > most_listed) {
    text += fmt::format("results.csv has the other {}.\n\n",
                        count_of(results.failures.size() - most_listed, "failure"));
  }
  return text;
}

std::string file_name(std::size_t number, std::string_view workload) {
  std::string slug(workload.substr(0, 40));
  const auto unsafe = [](char c) { return !(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9'); };
  std::ranges::replace_if(slug, unsafe, '-');
  return fmt::format("{:03}-{}.svg", number, slug);
}

/// Adds the chart if it fits `budget`, the bytes that its workload has left.
void add_chart(MarkdownReport& report, const Chart& chart, const std::string& workload,
               std::size_t& budget) {
  std::string svg = draw(chart, Medium::file);
  if (svg.size() > budget) return;
  budget -= svg.size();
  const std::string name = file_name(report.charts.size() + 1, workload);
  const std::string description = join({chart.title, chart.run, chart.subtitle}, ": ");
  report.text += fmt::format("![{}]({}/{})\n", escape_markdown(description), chart_folder, name);
  report.charts[name] = std::move(svg);
}

void add_cards(MarkdownReport& report, std::span<const Run> runs, const std::string& name,
               std::size_t& budget) {
  for (const auto& [run, workload] : runs_with(runs, name)) {
    const std::string subject = runs.size() > 1 ? name + " on " + run.label : name;
    report.text += "**" + escape_markdown(subject) + "**: " + paragraph(summary_of(workload));
    if (const auto chart = summary_chart(runs, workload)) {
      add_chart(report, *chart, name, budget);
      report.text += "\n";
    }
    report.text += bullets(summary_notes(workload));
  }
}

std::string within_budget(TextTable table, std::size_t lines) {
  return to_markdown(folded_past(first_lines(std::move(table), lines), open_lines));
}

std::string tables(const WorkloadResults& workload, std::size_t budget) {
  TextTable timings = timing_table(workload, Sizes::all);
  timings.title = "Times";
  const Sizes sizes = timings.lines.size() <= 2 * open_lines ? Sizes::all : Sizes::largest;
  if (sizes == Sizes::largest) {
    timings = timing_table(workload, sizes);
    timings.title = "Times at the largest sizes; results.csv has them all";
  }
  std::string text = within_budget(std::move(timings), budget);
  for (const TextTable& table : detail_tables(workload, sizes)) {
    text += within_budget(table, budget / 3);
  }
  return text;
}

}  // namespace

MarkdownReport render_markdown(std::span<const Run> runs) {
  const std::vector<std::string> names = workload_names(runs);
  const std::vector<ResultsFile> files = results_files_of(runs);
  MarkdownReport report;
  std::string& text = report.text;

  text = heading(1, "warpgauge report") + paragraph(byline(runs));
  for (const ResultsFile& file : files) text += status(file);
  std::map<std::string, std::size_t> chart_budgets;
  for (const std::string& name : names) {
    chart_budgets[name] = chart_bytes / names.size();
    add_cards(report, runs, name, chart_budgets[name]);
  }
  if (!names.empty()) text += paragraph(reading_guide);

  for (const std::string& name : names) {
    const std::size_t lines = std::max(table_lines / (names.size() * runs.size()), open_lines);
    text += heading(2, name);
    const std::vector<Chart> charts = charts_of(runs, name);
    for (std::size_t i = 0; i < std::min(charts.size(), most_charts * runs.size()); ++i) {
      add_chart(report, charts[i], name, chart_budgets[name]);
    }
    text += "\n";
    if (runs.size() > 1) text += within_budget(side_by_side_table(runs, name), lines);
    for (const auto& [run, workload] : runs_with(runs, name)) {
      if (runs.size() > 1) text += heading(3, run.label);
      text += bullets(findings_of(workload)) + tables(workload, lines);
    }
  }

  for (const ResultsFile& file : files) {
    if (file.results->skipped.empty()) continue;
    text += heading(2, join({"What could not run", file.label}, ": ")) +
            bullets(skip_summary(*file.results));
  }
  for (const Run& run : runs) {
    text += heading(2, runs.size() > 1 ? "Machine: " + run.label : "Machine") +
            to_markdown(machine_table(run));
    if (run.results->command_line.empty()) continue;
    text += "To reproduce this run:\n\n" + markdown_code_block(run.results->command_line) + "\n";
  }
  text.pop_back();
  return report;
}

}  // namespace warpgauge::reports
