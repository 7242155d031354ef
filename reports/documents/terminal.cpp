#include <algorithm>

#include "analysis/findings.hpp"
#include "documents/documents.hpp"
#include "text.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::reports {
namespace {

std::string workload_text(const WorkloadResults& workload, const ReportOptions& options) {
  std::string text = wrap(workload.name + ": " + summary_of(workload));
  text += to_terminal(timing_table(workload, Sizes::all, options.verbose));
  for (const TextTable& table : detail_tables(workload, Sizes::all, options.verbose)) {
    text += to_terminal(table);
  }
  return text;
}

std::string failures_text(const core::Results& results) {
  std::string text;
  for (const core::Failure& failure : results.failures) {
    text += wrap(failure.id.name() + ": " + failure.status, "  ") + wrap(failure.message, "    ");
    // Not wrapped, so that it can be pasted.
    if (!failure.reproduce.empty()) text += "    reproduce: " + printable(failure.reproduce) + "\n";
  }
  return text;
}

std::string titled(const std::string& title, const std::string& text) {
  return text.empty() ? "" : title + "\n" + text + "\n";
}

std::string all_tables(const Run& run, const ReportOptions& options) {
  std::string text;
  for (const WorkloadResults& workload : run.workloads) text += workload_text(workload, options);
  return text;
}

std::string overview(const Run& run, const ReportOptions& options) {
  if (std::ranges::count(run.workloads, core::Kind::workload, &WorkloadResults::kind) < 2) {
    return all_tables(run, options);
  }
  TextTable table = overview_table(run);
  table.add_notes({pass_count_sentence(*run.results) +
                   (options.verbose ? "" : " The report has every table, and so has --verbose.")});
  return (options.verbose ? all_tables(run, options) : "") + to_terminal(table);
}

std::string render(const core::Results& results, const ReportOptions& options,
                   std::string (*text_of)(const Run&, const ReportOptions&)) {
  if (has_only_verdicts(results)) return render_verdicts(results);
  std::string text;
  const std::vector<Run> runs = analyse({&results, 1}, options);
  for (const Run& run : runs) {
    if (runs.size() > 1) text += "== " + printable(run.label) + " ==\n\n";
    text += text_of(run, options);
  }
  for (const std::string& note : notes_of(results)) text += wrap("Note: " + note) + "\n";
  std::string skipped;
  for (const std::string& line : skip_summary(results)) skipped += wrap(line, "  ");
  return text + titled("Skipped", skipped) + titled("Failed", failures_text(results));
}

}  // namespace

std::string render_tables(const core::Results& results, const ReportOptions& options) {
  return render(results, options, all_tables);
}

std::string render_run(const core::Results& results, const ReportOptions& options) {
  return render(results, options, overview);
}

}  // namespace warpgauge::reports
