#include "commands.hpp"
#include "printing.hpp"
#include "warpgauge/reports/json.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::tools {

int report_command(const Invocation& call) {
  std::string out;
  reports::ReportOptions report;
  Options options("report RESULTS... --out DIR",
                  "Writes report.html, report.md with its charts, and results.csv. Several runs go "
                  "side\nby side. RESULTS is a results.json or its folder. It needs no GPU.",
                  "report h100/results.json a100/results.json --out both");
  options.text("out", "DIR", "where the reports go", out);
  options.text("baseline", "VARIANT", "what speed-ups are over (default thrust)", report.baseline);
  if (!options.parse(call.arguments)) return exit_status::ok;
  const Arguments files = options.operands(1, any_number);
  if (out.empty()) throw UsageError("report needs --out DIR");

  std::vector<core::Results> runs;
  for (const std::string& file : files) runs.push_back(reports::read_results(file));
  reports::check_baseline(runs, report);
  reports::write_reports(runs, out, report);
  print_to(stdout, "Wrote results.csv, report.md and report.html in {}\n", out);
  return exit_status::ok;
}

}  // namespace warpgauge::tools
