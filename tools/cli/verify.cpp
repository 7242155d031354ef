#include <algorithm>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "printing.hpp"
#include "progress.hpp"
#include "setup.hpp"
#include "targets.hpp"
#include "warpgauge/internal/atomic_file.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::tools {
namespace {

/// One line for each reason. A stress is mostly left out for all of a workload's variants at once.
void print_skips(const core::Results& results) {
  struct Group {
    int cases = 0;
    std::set<std::string> variants;
  };
  std::map<std::pair<std::string, std::string>, Group> groups;
  std::set<std::string> failed;
  for (const core::Failure& failure : results.failures)
    failed.insert(bench::subject_of(failure.id));
  for (const core::Skip& skip : results.skipped) {
    const std::string subject = bench::subject_of(skip.id);
    const core::Value* stress = core::find(skip.id.conditions, "stress");
    const bool by_stress = stress != nullptr && !failed.contains(subject);
    Group& group = groups[{
        by_stress ? skip.id.workload + " under the stress " + core::to_text(*stress) : subject,
        skip.reason}];
    ++group.cases;
    if (by_stress) group.variants.insert(skip.id.variant);
  }
  for (const auto& [key, group] : groups) {
    const std::string variants =
        group.variants.empty() ? "" : fmt::format(" ({})", fmt::join(group.variants, ", "));
    print_to(stdout, "skipped {} of {}{}: {}\n", group.cases, key.first, variants, key.second);
  }
}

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

void print_summary(const core::Results& results) {
  struct Totals {
    int passed = 0;
    double error_share = 0;
    std::set<std::string> paths;
  };
  std::map<std::string, Totals> counts;
  for (const core::Row& row : results.rows) {
    Totals& count = counts[row.id.workload + " " + row.id.variant];
    ++count.passed;
    count.error_share = std::max(count.error_share, row.error_share);
    count.paths.insert(row.id.path);
  }
  for (const auto& [name, count] : counts) {
    print_to(stdout, "{:32} {:5} passed on {} path{}, largest error {:.0f}% of the tolerance\n",
             name, count.passed, count.paths.size(), count.paths.size() == 1 ? "" : "s",
             100 * count.error_share);
  }
  print_skips(results);
  for (const core::Failure& failure : results.failures) {
    print_to(stdout, "\nFAILED ({}) {}\n  {}\n", failure.status, failure.id.name(),
             failure.message);
    if (!failure.reproduce.empty()) print_to(stdout, "  Reproduce: {}\n", failure.reproduce);
  }
  print_to(stdout, "\n{} passed, {} failed, {} skipped\n", results.rows.size(),
           results.failures.size(), results.skipped.size());
}

}  // namespace

int verify_suite(Setup setup, const std::string& junit, std::vector<core::Failure>& failures) {
  require_safe_targets({junit}, {setup.selection.input});
  hold_piped_input(setup);
  Progress progress;
  setup.options.observer = &progress;
  const core::Results results = verify(setup.selection, setup.options);
  progress.erase();
  print_summary(results);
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
      "each workload's hard cases, and several seeds. A failure gets its cause,\n"
      "and is narrowed to the smallest size that can be found.",
      "verify compact --variant tuned --path device");
  options.repeated("stress", "[KIND,...]",
                   "add the costly defences against latent bugs, or run only these: unset, stray, "
                   "ties, graph, races, thin, huge, magnitude",
                   [&](const std::string& text) {
                     for (const std::string& kind : split_at_commas(text, "--stress")) {
                       setup.selection.stress.push_back(kind);
                     }
                   });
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
