#include <algorithm>

#include "commands.hpp"
#include "printing.hpp"
#include "problem/cause.hpp"
#include "run/pitfall_runner.hpp"
#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::tools {
namespace {

using bench::Pitfall;

enum class Showing { caught, missed, skipped };

Showing show(bench::PitfallRunner& runner, const Pitfall& pitfall) {
  const auto [outcome, control, caught] = runner.demonstrate(pitfall);
  if (control.verdict == bench::Verdict::out_of_memory ||
      control.verdict == bench::Verdict::unsupported) {
    print_to(stdout, "skipped {}: {}\n\n", pitfall.name, control.message);
    return Showing::skipped;
  }
  print_to(stdout, "{} {}\n  Mistake:   {}\n  Cause:     {}\n  Diagnosis: {}\n  Fix:       {}\n",
           caught ? "caught" : "MISSED", pitfall.name, pitfall.mistake,
           bench::cause_name(outcome.cause), outcome.failed() ? outcome.message : "none",
           pitfall.fix);
  if (control.verdict != bench::Verdict::passed) {
    print_to(stdout, "  The right variant did not pass either: {}\n", control.message);
  }
  print_to(stdout, "\n");
  std::fflush(stdout);
  return caught ? Showing::caught : Showing::missed;
}

}  // namespace

int pitfalls_command(const Invocation& call) {
  bool faults = false;
  bool sanitize = false;
  int device = 0;
  Options options(
      "pitfalls [NAME...] [OPTIONS]",
      "Runs deliberately broken kernels through the harness, and prints each mistake, its\n"
      "diagnosis and its fix. Exits 0 only if all were caught.",
      "pitfalls --sanitize");
  options.flag("faults", faults, "also those that really fault the GPU");
  options.flag("sanitize", sanitize, "also those that only compute-sanitizer sees");
  options.integer("device", "which GPU (default 0)", 0, 4096,
                  [&](std::int64_t index) { device = static_cast<int>(index); });
  if (!options.parse(call.arguments)) return exit_status::ok;
  const Arguments names = options.operands(0, any_number);
  for (const std::string& name : names) {
    if (find_named(bench::pitfalls(), "pitfall", name).faults && !faults) {
      throw UsageError(name + " faults the GPU, so it runs only with --faults");
    }
  }

  bench::PitfallRunner runner(device);
  std::vector<Showing> showings;
  for (const Pitfall& pitfall : bench::pitfalls()) {
    const bool allowed = (faults || !pitfall.faults) && (sanitize || pitfall.sanitizer.empty());
    if (names.empty() ? !allowed : std::ranges::count(names, pitfall.name) == 0) continue;
    showings.push_back(show(runner, pitfall));
  }
  const auto caught = std::ranges::count(showings, Showing::caught);
  const auto shown = caught + std::ranges::count(showings, Showing::missed);
  print_to(stdout, "Caught {} of {}.\n", caught, shown);
  if (const auto left = std::ssize(bench::pitfalls()) - std::ssize(showings);
      left > 0 && names.empty()) {
    print_to(stdout, "{} more need --faults or --sanitize.\n", left);
  }
  return caught == shown ? exit_status::ok : exit_status::wrong;
}

}  // namespace warpgauge::tools
