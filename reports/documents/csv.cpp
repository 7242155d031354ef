#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analysis/flags.hpp"
#include "analysis/runs.hpp"
#include "analysis/slowness.hpp"
#include "draw/table.hpp"
#include "privacy.hpp"
#include "text.hpp"
#include "warpgauge/internal/text.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::reports {
namespace {

std::string six_digits(double value) {
  return std::isfinite(value) ? fmt::format("{:.6g}", value) : "";
}

/// `entry` may have failed or been skipped, which leaves the cells of its measurements empty.
std::vector<Cell> csv_cells(const std::string& run, const core::Machine& machine,
                            const PooledCase& entry, const std::string& status,
                            const std::string& message, const std::string& diagnosis) {
  const core::CaseId& id = *entry.id;
  const core::Row& row = entry.row();
  const core::Phases phases = row.phases.value_or(core::Phases{});
  const bool has_rival = entry.speed_up() > 0 && entry.baseline != &entry;
  const core::Interval speed_up =
      has_rival ? speed_up_interval(entry, *entry.baseline) : core::Interval{};
  const auto if_passed = [&](const auto& value) {
    return status == "ok" ? fmt::to_string(value) : "";
  };
  const auto if_timed = [&](double value) { return entry.timed() ? six_digits(value) : ""; };
  const auto if_phases = [&](double value) { return row.phases ? if_timed(value) : ""; };
  return {{"run", run},
          {"host", machine.host},
          {"gpu", machine.gpu.value_or("")},
          {"commit", machine.commit},
          {"name", id.name()},
          {"workload", id.workload},
          {"variant", id.variant},
          {"path", id.path},
          {"params", core::to_text(id.params)},
          {"tuning", core::to_text(id.tuning)},
          {"conditions", core::to_text(id.conditions)},
          {"input", id.input},
          {"cache", id.cache},
          {"status", status},
          {"items", if_passed(row.items)},
          {"median_seconds", if_timed(entry.median)},
          {"low_seconds", if_timed(entry.interval.low)},
          {"high_seconds", if_timed(entry.interval.high)},
          {"spread", if_timed(entry.spread)},
          {"samples", if_passed(entry.samples)},
          {"stopped_by", row.stopped_by},
          {"bytes_per_second", if_known(entry.figures.bytes_per_second, six_digits)},
          {"flops_per_second", if_known(entry.figures.flops_per_second, six_digits)},
          {"limit_share", if_known(entry.figures.limit_share, six_digits)},
          {"baseline", entry.timed() && entry.baseline ? entry.baseline->label() : ""},
          {"speed_up", if_known(entry.speed_up(), six_digits)},
          {"h2d_seconds", if_phases(phases.h2d)},
          {"kernel_seconds", if_phases(phases.kernel)},
          {"d2h_seconds", if_phases(phases.d2h)},
          {"rest_seconds", if_phases(std::max(phases.rest, 0.0))},
          {"transfer_share", if_phases(entry.figures.transfer_share)},
          {"pinning_seconds", if_known(row.one_off.pinning, six_digits)},
          {"allocation_seconds", if_known(row.one_off.allocation, six_digits)},
          {"first_call_seconds", if_known(row.one_off.first_call, six_digits)},
          {"scratch_bytes", if_passed(row.scratch_bytes)},
          {"chunks", if_passed(row.chunks)},
          {"checked_runs", if_passed(entry.checked_runs)},
          {"reproducible", if_passed(entry.reproducible)},
          {"error_share", if_passed(six_digits(entry.error_share))},
          {"sm_clock_hertz", if_known(row.sm_clock_hertz, six_digits)},
          {"flags", join(entry.flags, " ")},
          {"message", message},
          {"speed_up_low", if_known(speed_up.low, six_digits)},
          {"speed_up_high", if_known(speed_up.high, six_digits)},
          {"ties_baseline", has_rival ? if_passed(within_noise(entry, *entry.baseline)) : ""},
          {"limit_flattered", entry.figures.limit_share > 0 ? if_passed(entry.is_flattered()) : ""},
          {"bound_by", row.bound_by},
          {"arithmetic", row.arithmetic},
          {"reference", row.reference},
          {"tolerance", if_known(row.tolerance, six_digits)},
          {"setup_seconds", if_known(row.one_off.setup, six_digits)},
          {"calls_per_sample", if_passed(row.calls_per_sample)},
          {"flags_explained", join(explain_flags(entry.flags), " ")},
          {"bits", if_known(row.bits, six_digits)},
          {"precision", row.precision},
          {"launch", entry.timed() ? core::launch_of(row) : ""},
          {"host_seconds", if_known(row.host_seconds, six_digits)},
          {"peak_bytes", row.peak_bytes > 0 ? std::to_string(row.peak_bytes) : ""},
          {"diagnosis", diagnosis}};
}

struct CsvLine {
  const core::Params* params;
  std::vector<Cell> cells;
};

std::vector<CsvLine> csv_lines(const Run& run) {
  std::vector<CsvLine> lines;
  const auto add = [&](const PooledCase& entry, const std::string& status,
                       const std::string& message, const std::string& diagnosis = {}) {
    const core::Machine& machine = run.machine(entry.machine);
    lines.push_back(
        {&entry.id->params, csv_cells(run.label, machine, entry, status, message, diagnosis)});
  };
  for (const WorkloadResults& workload : run.workloads) {
    for (const auto& [problem, contest, entry] : cases_of(workload)) {
      add(entry, entry.failure ? entry.failure->status : "ok",
          entry.failure ? entry.failure->message : "", diagnosis_of(contest, entry));
    }
  }
  for (const core::Skip& skip : run.results->skipped) {
    if (std::ranges::count(run.machines, skip.machine) == 0) continue;
    add({.id = &skip.id, .machine = skip.machine}, "skipped", skip.reason);
  }
  return lines;
}

/// A negative number is no formula, so only text is escaped.
std::string param_cell(const core::Value* value) {
  if (!value) return {};
  const auto* real = std::get_if<double>(value);
  const bool is_number = real ? std::isfinite(*real) : std::holds_alternative<std::int64_t>(*value);
  return is_number ? core::to_text(*value) : core::csv_cell(printable(core::to_text(*value)));
}

}  // namespace

std::string render_csv(std::span<const core::Results> runs, const ReportOptions& options) {
  const std::vector<core::Results> shared = for_sharing(runs);
  std::vector<CsvLine> lines;
  for (const Run& run : analyse(shared, options)) {
    std::ranges::move(csv_lines(run), std::back_inserter(lines));
  }
  std::vector<std::string> params;
  for (const CsvLine& line : lines) {
    for (const auto& param : *line.params) add_once(params, param.first);
  }

  std::string text;
  const core::CaseId no_id;
  for (const Cell& cell : csv_cells("", {}, {.id = &no_id}, "", "", "")) text += cell.column + ",";
  for (const std::string& name : params) text += core::csv_cell(printable("param_" + name)) + ",";
  text.back() = '\n';
  for (const CsvLine& line : lines) {
    for (const Cell& cell : line.cells) text += core::csv_cell(printable(cell.text)) + ",";
    for (const std::string& name : params) text += param_cell(core::find(*line.params, name)) + ",";
    text.back() = '\n';
  }
  return text;
}

}  // namespace warpgauge::reports
