#include <algorithm>

#include <fmt/ranges.h>

#include "printing.hpp"
#include "progress.hpp"
#include "setup.hpp"
#include "targets.hpp"
#include "warpgauge/internal/atomic_file.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::tools {
namespace {

/// `--stress` may stand alone, so it takes the next word only if that is no option or workload.
Arguments with_stress_value(const Invocation& call) {
  Arguments arguments = call.arguments;
  const auto experiments = bench::list_experiments(call.registry);
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word != "--stress") continue;
    const auto next = word + 1;
    if (next == arguments.end() || next->starts_with('-') ||
        std::ranges::count(experiments, *next, &bench::ExperimentInfo::name) > 0) {
      *word += std::string("=") + bench::every_stress;
    }
  }
  return arguments;
}

/// In `--stress ties magnitude`, the second kind would be taken for a misspelt workload.
void refuse_stress_as_workload(const Invocation& call, const Arguments& workloads) {
  for (const std::string& name : workloads) {
    if (std::ranges::count(bench::stress_kinds, name, &bench::StressKind::name) == 0) continue;
    if (std::ranges::count(call.registry.workloads(), name, &WorkloadEntry::name) > 0) continue;
    throw UsageError(
        fmt::format("'{}' is a kind of stress and no workload; join the kinds with commas, as in "
                    "--stress ties,graph",
                    name));
  }
}

}  // namespace

int verify_suite(Setup setup, const std::string& junit, std::vector<core::Failure>& failures) {
  require_safe_targets({junit}, {setup.selection.input});
  hold_piped_input(setup);
  Progress progress;
  setup.options.observer = &progress;
  const core::Results results = verify(setup.selection, setup.options);
  progress.erase();
  print_to(stdout, "{}", reports::render_verdicts(results));
  if (!junit.empty()) write_atomically(junit, reports::render_junit(results));
  failures = results.failures;
  return progress.exit_status_for(results);
}

int verify_command(const Invocation& call) {
  Setup setup(call);
  bool sanitize = false;
  std::string junit;
  Options options(
      "verify [WORKLOAD...] [OPTIONS]",
      "Checks variants without timing them: empty, single, ragged and misaligned inputs,\n"
      "each workload's hard cases, several seeds and the stresses. A failure gets its cause,\n"
      "and is narrowed to the smallest size that can be found.",
      "verify compact --variant tuned --path device");
  options.repeated("stress", "[KIND,...]",
                   "run every stress with no budget, or only these: unset, stray, "
                   "ties, graph, races, thin, huge, magnitude, tiny, masks, nan",
                   [&](const std::string& text) {
                     for (const std::string& kind : split_at_commas(text, "--stress")) {
                       setup.selection.stress.push_back(kind);
                     }
                   });
  options.integer(
      "budget", "seconds for each variant's costly stresses (default 30)", 0, 1 << 20,
      [&](std::int64_t seconds) { setup.options.budget_seconds = static_cast<double>(seconds); });
  options.flag("sanitize", sanitize, "run small sizes under compute-sanitizer's four tools");
  options.repeated("sanitizer", "A,B", "only these of memcheck, racecheck, initcheck, synccheck",
                   [&](const std::string& text) {
                     for (const std::string& tool : split_at_commas(text, "--sanitizer")) {
                       parse_choice(tool, "sanitizer", sanitizer_tools());
                       setup.options.sanitizers.push_back(tool);
                     }
                   });
  options.integer("largest", "leave out the cases with more items than this", 1, 1LL << 44,
                  [&](std::int64_t items) { setup.options.largest = items; });
  options.text("junit", "FILE", "write JUnit XML", junit);
  add_selection_options(options, setup);
  if (!options.parse(with_stress_value(call))) return exit_status::ok;
  if (sanitize && setup.options.sanitizers.empty()) setup.options.sanitizers = sanitizer_tools();
  setup.selection.workloads = options.operands(0, any_number);
  refuse_stress_as_workload(call, setup.selection.workloads);
  std::vector<core::Failure> failures;
  return verify_suite(setup, junit, failures);
}

}  // namespace warpgauge::tools
