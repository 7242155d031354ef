#include "run.hpp"

#include <algorithm>

#include "gpu/stopwatch.hpp"
#include "interruption.hpp"
#include "printing.hpp"
#include "progress.hpp"
#include "targets.hpp"
#include "warpgauge/internal/atomic_file.hpp"
#include "warpgauge/reports/json.hpp"
#include "warpgauge/reports/results_folder.hpp"

namespace warpgauge::tools {
namespace {

namespace fs = std::filesystem;

std::string render_as(const std::string& format, const core::Results& results,
                      const reports::ReportOptions& options) {
  if (format == "json") return reports::results_text(results);
  if (format == "csv") return reports::render_csv({&results, 1}, options);
  return reports::render_tables(results, options);
}

/// Writes the reports, and those of the files that options name for which `is_due` holds.
void write_outputs(const core::Results& results, const Outputs& outputs,
                   bool (*is_due)(const std::string& file)) {
  reports::write_reports({&results, 1}, outputs.folder, outputs.report);
  if (is_due(outputs.junit)) write_atomically(outputs.junit, reports::render_junit(results));
  if (is_due(outputs.copy)) {
    write_atomically(outputs.copy, render_as(outputs.copy_format, results, outputs.report));
  }
}

bool is_named(const std::string& file) { return !file.empty(); }

/// Unlike a pipe or /dev/stdout, such a file can be written again when the run ends.
bool is_replaceable(const std::string& file) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(file, ignored);
  return is_named(file) && (fs::is_regular_file(status) || !fs::exists(status));
}

/// Shows the progress, and keeps results.json current, so that a killed run can resume.
class SavingObserver final : public Progress {
 public:
  explicit SavingObserver(const Outputs& outputs) : outputs_(outputs), folder_(outputs.folder) {}

  reports::ResultsFolder& folder() { return folder_; }

  void planned(const bench::Plan& plan) override {
    std::vector<std::string> variants;
    for (const bench::Job& job : plan) {
      for (const bench::Case& each : job.cases) {
        if (std::ranges::count(variants, each.id.variant) == 0) variants.push_back(each.id.variant);
      }
    }
    const std::string& baseline = outputs_.report.baseline;
    if (!baseline.empty()) parse_choice(baseline, "baseline", variants);
    defer_interruptions();
  }

  void waiting(const core::Results& results) override {
    throw_if_interrupted();
    save_when_cheap(results);
  }

  void ending_early(const core::Results& results) override {
    erase();
    if (results.rows.empty() && results.failures.empty()) return;
    folder_.save(results);
    write_outputs(results, outputs_, is_replaceable);
  }

 private:
  /// Saves any new cases, unless saving would take more than a small share of the run's time.
  void save_when_cheap(const core::Results& results) {
    constexpr double run_time_per_save_time = 30;
    const std::size_t cases = results.rows.size() + results.failures.size();
    if (cases == cases_saved_) return;
    if (since_saved_.seconds() < run_time_per_save_time * seconds_to_save_) return;
    const bool replaces_earlier_run = !folder_.is_ours();
    const bench::Stopwatch watch;
    folder_.save(results);
    if (!replaces_earlier_run) seconds_to_save_ = watch.seconds();
    // If this run is killed, the earlier one's reports must not stand beside its results.
    if (replaces_earlier_run) write_outputs(results, outputs_, is_replaceable);
    since_saved_ = {};
    cases_saved_ = cases;
  }

  const Outputs& outputs_;
  reports::ResultsFolder folder_;
  std::size_t cases_saved_ = 0;
  double seconds_to_save_ = 0;
  bench::Stopwatch since_saved_;
};

Files targets_of(const Outputs& outputs) {
  const fs::path out = outputs.folder;
  Files targets{out / "results.json", out / "results.previous.json", out / "results.csv",
                out / "report.md",    out / "report.html",           outputs.junit};
  // As JSON, the copy is results.json again, so it may take that file's place.
  const bool is_same = outputs.copy_format == "json" && !outputs.copy.empty() &&
                       replaces(outputs.copy, out / "results.json");
  if (!is_same) targets.emplace_back(outputs.copy);
  return targets;
}

void publish(const core::Results& results, const Outputs& outputs) {
  print_to(stdout, "{}",
           outputs.format == "console" ? reports::render_run(results, outputs.report)
                                       : render_as(outputs.format, results, outputs.report));
  std::fflush(stdout);
  write_outputs(results, outputs, is_named);
  print_to(stderr, "\nWrote results.json, results.csv, report.md and report.html in {}\n",
           outputs.folder);
}

int list_cases(const Setup& setup) {
  for (const bench::Job& job : plan_run(setup.selection, setup.options)) {
    for (const bench::Case& each : job.cases) print_to(stdout, "{}\n", each.id.name());
  }
  return exit_status::ok;
}

core::Results run_or_resume(const Setup& setup, bool resumes, reports::ResultsFolder& folder) {
  try {
    if (resumes && fs::exists(folder.file())) {
      return resume(folder.take_over(), setup.selection, setup.options);
    }
    return run(setup.selection, setup.options);
  } catch (const Interrupted& interrupted) {
    if (!folder.is_ours()) throw;
    throw Interrupted(interrupted.signal,
                      fmt::format("interrupted; {} holds the finished cases, and --resume does "
                                  "the rest",
                                  folder.file().string()));
  }
}

}  // namespace

int run_suite(Setup setup, const Outputs& outputs) {
  require_safe_targets(targets_of(outputs), {setup.selection.input});
  hold_piped_input(setup);
  if (outputs.list_only) return list_cases(setup);

  SavingObserver observer(outputs);
  setup.options.observer = &observer;
  const core::Results results = run_or_resume(setup, outputs.resume, observer.folder());
  observer.erase();
  observer.folder().save(results);
  publish(results, outputs);
  return observer.exit_status_for(results);
}

int run_command(const Invocation& call) {
  Setup setup(call);
  Outputs outputs;
  Options options("run [WORKLOAD...] [OPTIONS]",
                  "Times each variant on each path, and validates its output against the CPU "
                  "reference.\nA case that fails gets no time.",
                  "run compact --param n=2^24 --param keep=0.1,0.9 --path device,pinned");
  add_run_options(options, setup, outputs);
  if (!options.parse(normalise_benchmark_flags(call.arguments))) return exit_status::ok;
  setup.selection.workloads = options.operands(0, any_number);
  return run_suite(setup, outputs);
}

}  // namespace warpgauge::tools
