#include "warpgauge/audit.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "printing.hpp"
#include "setup.hpp"

namespace warpgauge::tools {
namespace {

void print_audit(const CheckAudit& audit) {
  print_to(stdout, "{} {} {}\n", audit.is_sound() ? "sound" : "WEAK ", audit.workload,
           core::to_text(audit.params));
  if (!audit.objection.empty()) {
    print_to(stdout, "  The reference's own answer fails: {}\n", audit.objection);
    return;
  }
  const std::string one_step =
      audit.one_step_share
          ? fmt::format(", and {:.3g}% if it is a rounding step off", 100 * *audit.one_step_share)
          : "";
  print_to(stdout,
           "  It catches {} of {} spoiled answers. A right one uses {:.3g}% of the tolerance{}.\n",
           std::ranges::count(audit.answers, false, &SpoiledAnswer::passed), audit.answers.size(),
           100 * audit.right_share, one_step);
  for (const SpoiledAnswer& answer : audit.answers) {
    if (!answer.passed) continue;
    print_to(stdout, "  {}: passes with {}, at {:.3g}% of the tolerance{}\n", answer.output,
             answer.fault, 100 * answer.error_share, answer.is_gross ? " (a gross fault)" : "");
  }
}

/// One line for each workload whose check passes a gross fault.
void print_weaknesses(const std::vector<CheckAudit>& audits) {
  std::string reported;
  for (const CheckAudit& audit : audits) {
    std::vector<std::string> faults;
    for (const SpoiledAnswer& answer : audit.answers) {
      if (answer.is_gross && answer.passed) faults.push_back(answer.fault + " in " + answer.output);
    }
    if (faults.empty() || audit.workload == reported) continue;
    reported = audit.workload;
    print_to(stdout, "The check of {} is weak: it passes {}. `audit` tells more.\n", audit.workload,
             fmt::join(faults, ", "));
  }
}

}  // namespace

int audit_command(const Invocation& call) {
  Setup setup(call);
  bool brief = false;
  Options options(
      "audit [WORKLOAD...] [OPTIONS]",
      "Tests each workload's check, with no GPU. It spoils the reference's answer in ten ways,\n"
      "and reports what passes. Exits 1 if a gross fault does.",
      "audit cluster-sum --param type=f32");
  options.flag("brief", brief, "print only a line for each weak check");
  add_input_options(options, setup.selection);
  if (!options.parse(call.arguments)) return exit_status::ok;
  setup.selection.workloads = options.operands(0, any_number);
  hold_piped_input(setup);

  const std::vector<CheckAudit> audits = audit(setup.selection, setup.options);
  if (brief) {
    print_weaknesses(audits);
  } else {
    std::ranges::for_each(audits, print_audit);
  }
  return std::ranges::all_of(audits, &CheckAudit::is_sound) ? exit_status::ok : exit_status::wrong;
}

}  // namespace warpgauge::tools
