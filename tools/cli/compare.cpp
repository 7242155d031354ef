#include "warpgauge/reports/compare.hpp"

#include "printing.hpp"
#include "progress.hpp"
#include "run.hpp"
#include "run/programs.hpp"
#include "targets.hpp"
#include "warpgauge/internal/atomic_file.hpp"
#include "warpgauge/reports/json.hpp"

namespace warpgauge::tools {
namespace {

/// What both forms of the command are told.
struct Gate {
  reports::CompareOptions compare;
  std::string markdown;
};

void add_gate_options(Options& options, Gate& gate) {
  options.value("threshold", "PERCENT", "the slow-down that fails (default 5)",
                [&](std::string text) {
                  if (text.ends_with('%')) text.pop_back();
                  gate.compare.threshold_percent = parse_amount(text, "--threshold");
                });
  options.text("markdown", "FILE", "write the comparison for a pull request too", gate.markdown);
}

int conclude(const reports::Comparison& comparison, const Gate& gate) {
  print_to(stdout, "{}", reports::render_comparison(comparison));
  if (!gate.markdown.empty()) {
    write_atomically(gate.markdown, reports::render_comparison_markdown(comparison));
  }
  return comparison.passed ? exit_status::ok : exit_status::wrong;
}

int compare_files(const Arguments& arguments) {
  Gate gate;
  reports::CompareOptions& compare = gate.compare;
  Options options(
      "compare OLD NEW [OPTIONS]",
      "Prints each case's change between two stored runs. Exits 1 on a new failure, a case that\n"
      "has gone, or a slow-down past both the threshold and the noise. To catch small changes,\n"
      "compare two built programs instead: see `compare --programs --help`.",
      "compare main/results.json branch/results.json --threshold 3");
  add_gate_options(options, gate);
  options.section("Which cases gate");
  options.names("workload", "only these workloads", compare.workloads);
  options.names("variant", "only these variants", compare.variants);
  options.names("path", "these paths; by default only `device` gates on time", compare.paths);
  options.repeated("param", "NAME=V1,V2", "only these values", [&](const std::string& text) {
    const auto [name, values] = split_assignment(text, "--param");
    for (const std::string& value : values) compare.params.emplace_back(name, parse_value(value));
  });
  if (!options.parse(arguments)) return exit_status::ok;
  const Arguments files = options.operands(2, 2);
  for (const std::filesystem::path file : files) {
    require_safe_targets({gate.markdown}, {file, file / "results.json"});
  }
  const core::Results old_run = reports::read_results(files[0]);
  return conclude(reports::compare_results(old_run, reports::read_results(files[1]), compare),
                  gate);
}

int compare_programs(const Invocation& call, const Arguments& arguments) {
  Gate gate;
  Setup setup(call);
  RunOptions& run = setup.options;
  Options options(
      "compare --programs OLD NEW [WORKLOAD...] [OPTIONS]",
      "Runs two built programs in turns on one GPU, and gates on the paired samples. Cases are\n"
      "selected as for `run`, on `device` unless paths are named. Exits 1 on a new failure, a "
      "case\n"
      "that has gone, or a slow-down past both the threshold and the noise.",
      "compare --programs main/bench branch/bench softmax --threshold 1");
  add_gate_options(options, gate);
  add_timing_options(options, run);
  options.integer("benchmark_repetitions", "start both programs anew this many times", 1, 1000,
                  [&](std::int64_t count) { run.settings.repetitions = static_cast<int>(count); });
  options.text("benchmark_filter", "REGEX", "only the cases that match", run.filter);
  options.names("workload", "the same as naming them after NEW", setup.selection.workloads);
  add_selection_options(options, setup);
  if (!options.parse(arguments)) return exit_status::ok;
  const Arguments operands = options.operands(2, any_number);
  Arguments& workloads = setup.selection.workloads;
  workloads.insert(workloads.end(), operands.begin() + 2, operands.end());
  require_safe_targets({gate.markdown}, {operands[0], operands[1], setup.selection.input});
  if (run.all_devices) throw UsageError("the two programs must share one GPU, so name one");
  hold_piped_input(setup);

  Progress progress;
  run.observer = &progress;
  const auto [old_run, new_run] =
      bench::run_programs(operands[0], operands[1], setup.selection, run);
  progress.erase();
  // Every case that ran gates, whatever its path.
  for (const core::Row& row : old_run.rows) gate.compare.paths.push_back(row.id.path);
  return conclude(reports::compare_paired(old_run, new_run, gate.compare), gate);
}

}  // namespace

int compare_command(const Invocation& call) {
  Arguments arguments = call.arguments;
  if (std::erase(arguments, "--programs") > 0) return compare_programs(call, arguments);
  return compare_files(arguments);
}

}  // namespace warpgauge::tools
