// A run of several workloads on one screen.

#include "analysis/findings.hpp"
#include "documents/documents.hpp"
#include "text.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::reports {
namespace {

std::string time_of(const PooledCase* entry) {
  return entry != nullptr ? core::format_seconds(entry->median) : "";
}

/// "1.57x cub", over the fastest variant that does not tie with the winner.
std::string lead_text(const Contest& contest) {
  for (const PooledCase* rival : contest.ranking) {
    if (within_noise(*contest.fastest(), *rival)) continue;
    return core::format_ratio(rival->median / contest.fastest()->median) + " " + rival->label();
  }
  return {};
}

/// With no contest, only the name is filled in.
std::vector<Cell> overview_cells(const std::string& name, const InputResults* problem,
                                 const Contest* contest) {
  static const PooledCase untimed;
  const PooledCase& winner = contest != nullptr ? *contest->fastest() : untimed;
  const bool is_resident = contest != nullptr && contest->kind().is_resident();
  const PooledCase* trip = is_resident ? problem->fastest_over_link() : nullptr;
  const bool is_on_gpu = contest != nullptr && contest->kind().on_gpu;
  return {words("workload", name),
          words("size", problem != nullptr ? problem->size : ""),
          words("path", contest != nullptr ? contest->label : ""),
          words("winner", contest != nullptr ? join(contest->leaders(), ", ") : "none"),
          {"median", if_known(winner.median, core::format_seconds)},
          {"of limit", if_known(winner.figures.limit_share, core::format_share,
                                winner.is_flattered() ? "*" : "")},
          words("lead", contest != nullptr ? lead_text(*contest) : ""),
          {"with the trip", time_of(trip)},
          words("over", trip != nullptr ? trip->id->path : ""),
          {"on the cpu", time_of(is_on_gpu ? problem->fastest_on(core::cpu_path) : nullptr)}};
}

}  // namespace

TextTable overview_table(const Run& run) {
  TextTable table;
  for (const WorkloadResults& workload : run.workloads) {
    if (workload.kind != core::Kind::workload) {
      const std::vector<std::string> findings = findings_of(workload);
      if (!findings.empty()) table.add_notes({workload.name + ": " + findings.front()});
      continue;
    }
    const auto [problem, contest] = workload.main_sweep().main_contest();
    table.add(overview_cells(workload.name, problem, contest));
    if (contest != nullptr) table.add_notes(footnotes(*contest->fastest()));
  }
  return table;
}

}  // namespace warpgauge::reports
