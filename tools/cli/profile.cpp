#include <algorithm>

#include "printing.hpp"
#include "run/nsight.hpp"
#include "setup.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::tools {
namespace {

void print_counters(const std::vector<core::KernelCounters>& kernels) {
  constexpr const char* columns = "{:>10} {:>11} {:>9} {:>9} {:>14}  {}\n";
  print_to(stdout, columns, "time", "DRAM", "occupancy", "registers", "bank conflicts", "kernel");
  for (const core::KernelCounters& each : kernels) {
    print_to(stdout, columns, core::format_seconds(each.seconds),
             each.has_dram ? core::format_rate(each.dram_bytes_per_second) : "-",
             core::format_share(each.occupancy), each.registers, each.bank_conflicts,
             each.kernel.substr(0, 80));
  }
}

}  // namespace

int profile_command(const Invocation& call) {
  Setup setup(call);
  setup.options.settings.mode = bench::Mode::profile;
  std::string tool;
  std::string out = "results";
  bool dry_run = false;
  Options options("profile WORKLOAD --tool ncu|nsys [OPTIONS] [-- PROFILER'S OPTIONS]",
                  "Runs one case once, after its warm-up and inside its NVTX range, and leaves a "
                  "report\nthat Nsight opens. The default is `tuned` on `device`.",
                  "profile compact --param n=2^26 --tool ncu -- --set full");
  options.text("tool", "TOOL", "ncu, nsys, or none to run under a profiler of your own", tool);
  options.text("out", "DIR", "where the report goes (default results)", out);
  options.flag("dry-run", dry_run, "print the profiler's command, and run nothing");
  add_selection_options(options, setup);
  const auto divider = std::ranges::find(call.arguments, "--");
  if (!options.parse({call.arguments.begin(), divider})) return exit_status::ok;
  setup.selection.workloads = options.operands(1, 1);
  if (tool.empty()) throw UsageError("profile needs --tool ncu or --tool nsys");
  parse_choice(tool, "tool", {"ncu", "nsys", "none"});
  if (tool == "none" && dry_run) throw UsageError("--dry-run needs --tool ncu or --tool nsys");
  if (tool == "none") {
    setup.options.isolation.enabled = false;
    return run_selected_case(setup);
  }

  hold_piped_input(setup);
  const auto profiler = tool == "ncu" ? bench::Profiler::ncu : bench::Profiler::nsys;
  bench::Profiling profiling = plan_profiling(profiler, setup.selection, setup.options, out);
  if (divider != call.arguments.end()) profiling.extra.assign(divider + 1, call.arguments.end());
  const auto picks_sections = [](const std::string& word) { return word.starts_with("--se"); };
  if (tool == "ncu" && std::ranges::none_of(profiling.extra, picks_sections)) {
    profiling.extra.insert(profiling.extra.begin(), {"--set", "detailed"});
  }
  if (dry_run) {
    print_to(stdout, "{}\n", bench::shell_text(profiling.command(false)));
    return exit_status::ok;
  }

  std::string log;
  const int status = profiling.run(log);
  print_to(stderr, "{}", log);
  if (status != exit_status::ok) return std::min(status, exit_status::machine);
  if (tool == "ncu") print_counters(profiling.counters());
  print_to(stdout, "Wrote {}\n", profiling.report_file().string());
  return exit_status::ok;
}

}  // namespace warpgauge::tools
