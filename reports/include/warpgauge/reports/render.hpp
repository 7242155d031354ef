#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "warpgauge/core/results.hpp"

namespace warpgauge::reports {

/// How results are shown. Nothing here changes what was measured.
struct ReportOptions {
  /// The variant that speed-ups are over. Empty: `thrust`, or else each workload's first.
  std::string baseline{};
  /// Whether the terminal shows kernels, one-off costs and scratch memory. The reports always do.
  bool verbose = false;
};

/// Throws a UsageError if no run has the baseline. Rendering does not: it falls back on the
/// default.
void check_baseline(std::span<const core::Results> runs, const ReportOptions& options);

/// A table for each workload, with break-even, failures and what was skipped, for a terminal.
/// Results with only verdicts get `render_verdicts`.
std::string render_tables(const core::Results& results, const ReportOptions& options);

/// What `run` prints. Several workloads get one screen, with a line for each, which follows their
/// tables only if `verbose` is set.
std::string render_run(const core::Results& results, const ReportOptions& options);

/// For each row, a sentence on why it is far from its limit or its best rival, or nothing.
std::vector<std::string> diagnoses_of(const core::Results& results);

/// What `verify` found: each variant's count of cases, what was skipped and why, and each failure.
std::string render_verdicts(const core::Results& results);

/// Whether they come from `verify`, and so have no times to put in tables.
bool has_only_verdicts(const core::Results& results);

/// The tables as a fragment of HTML with no styles, for a notebook, and any curves over sizes.
std::string render_html_tables(const core::Results& stored, const ReportOptions& options);

/// A line for each case, for a spreadsheet.
std::string render_csv(std::span<const core::Results> runs, const ReportOptions& options);

/// JUnit XML, with a test for each case. A partial run gets one more, which is an error.
std::string render_junit(const core::Results& stored);

/// Writes report.html, report.md with its charts, and results.csv. A file that is in the way, and
/// that warpgauge did not write, is renamed as in report.kept.md, with a line on standard error.
void write_reports(std::span<const core::Results> runs, const std::filesystem::path& folder,
                   const ReportOptions& options);

}  // namespace warpgauge::reports
