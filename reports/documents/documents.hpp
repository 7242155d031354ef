#pragma once

#include <optional>

#include "analysis/runs.hpp"
#include "draw/chart.hpp"
#include "draw/table.hpp"

// The parts that the terminal, the page and the Markdown report share, and then the two reports.
namespace warpgauge::reports {

/// One results file, which may hold several runs.
struct ResultsFile {
  const core::Results* results = nullptr;
  std::string label;  // its runs' labels; empty if the report has no other file
};

std::vector<ResultsFile> results_files_of(std::span<const Run> runs);
/// Of all the runs: workloads first, then transfers, then allocation.
std::vector<std::string> workload_names(std::span<const Run> runs);
/// The hardware, and for one run its preset and date.
std::string byline(std::span<const Run> runs);

inline constexpr std::string_view reading_guide =
    "Times are medians, and a whisker spans a median's 95% interval. Spread is the interquartile "
    "range over the median. The limit is the time that the least possible work takes at the "
    "ceilings measured in the same run. Speed-up is over the baseline on the same path and "
    "machine. "
    "Two variants tie if their intervals overlap or their medians are within 1%. Transfer is the "
    "share of a call spent copying.";

TextTable machine_table(const Run& run);

/// "All 120 cases passed their checks."
std::string pass_count_sentence(const core::Results& results);
/// That the run is partial or a shard, then its own notes.
std::vector<std::string> notes_of(const core::Results& results);
/// A line for each reason: "12 cases of compact on device: no GPU".
std::vector<std::string> skip_summary(const core::Results& results);

/// Leaves out all but each variant's best few settings. Failures always stay.
std::vector<PlacedCase> leading_cases(const WorkloadResults& workload, Sizes sizes);
/// What the marks on a case's line mean.
std::vector<std::string> footnotes(const PooledCase& entry);

/// A line for each workload: its winner, its share of the limit, and what the trip costs.
TextTable overview_table(const Run& run);
/// The comparison itself: a line for each case, but with --tune only for the best few settings.
/// `verbose` adds the scratch memory and the host's time.
TextTable timing_table(const WorkloadResults& workload, Sizes sizes, bool verbose = true);
/// What follows it: diagnoses, best settings, checks, break-even, counters, phases and, if verbose,
/// kernels and one-off costs.
std::vector<TextTable> detail_tables(const WorkloadResults& workload, Sizes sizes,
                                     bool verbose = true);

TextTable diagnosis_table(const WorkloadResults& workload);
TextTable kernels_table(const WorkloadResults& workload);
TextTable counters_table(const WorkloadResults& workload, Sizes sizes);

/// The medians of several runs in adjacent columns, at the largest sizes.
TextTable side_by_side_table(std::span<const Run> runs, const std::string& workload);
/// Every case of every run on one line each, with its checks.
TextTable full_table(std::span<const Run> runs);

/// The small chart of a workload's card: the variants of its main contest, with their intervals.
/// Nothing if no case has a time. `workload` is one of those in `runs`.
std::optional<Chart> summary_chart(std::span<const Run> runs, const WorkloadResults& workload);

/// The charts of one workload, the most telling first, with each run's version next to the others'.
/// None is empty.
std::vector<Chart> charts_of(std::span<const Run> runs, const std::string& workload);

/// The whole of report.html.
std::string render_html(std::span<const Run> runs);

inline constexpr std::string_view chart_folder = "charts";

struct MarkdownReport {
  std::string text;
  std::map<std::string, std::string> charts;  // each SVG, by its name within chart_folder
};

MarkdownReport render_markdown(std::span<const Run> runs);

}  // namespace warpgauge::reports
