#include <algorithm>
#include <iterator>
#include <map>

#include <fmt/format.h>

#include "analysis/break_even.hpp"
#include "analysis/flags.hpp"
#include "documents/documents.hpp"
#include "text.hpp"
#include "warpgauge/core/units.hpp"
#include "warpgauge/internal/precisions.hpp"

namespace warpgauge::reports {
namespace {

constexpr std::size_t settings_shown = 3;

/// "best" for the fastest of several variants, or "tie" for each of those that share first place.
std::string rank_text(const Contest& contest, const PooledCase& entry) {
  if (contest.ranking.size() < 2 || !entry.timed() || entry.setting_rank > 0) return {};
  if (!within_noise(*contest.fastest(), entry)) return {};
  return contest.leaders().size() > 1 ? "tie" : "best";
}

Emphasis emphasis_of(const Contest& contest, const PooledCase& entry) {
  if (entry.failure) return Emphasis::bad;
  const bool wins = contest.cases.size() > 1 && contest.fastest() == &entry;
  return wins || !rank_text(contest, entry).empty() ? Emphasis::best : Emphasis::plain;
}

std::string speed_up_text(const Contest& contest, const PooledCase& entry) {
  if (entry.baseline == &entry) return contest.cases.size() > 1 ? "baseline" : "";
  if (entry.speed_up() <= 0) return {};
  return within_noise(entry, *entry.baseline) ? "tie" : core::format_ratio(entry.speed_up());
}

/// How far the speed-up's interval reaches on its wider side, as a share of the speed-up.
std::string uncertainty_text(const PooledCase& entry) {
  if (entry.speed_up() <= 0 || entry.baseline == &entry) return {};
  const core::Interval interval = speed_up_interval(entry, *entry.baseline);
  if (interval.high <= 0) return {};
  return core::format_share(
      std::max(interval.high / entry.speed_up() - 1, 1 - interval.low / entry.speed_up()));
}

/// Such as "11 bits, like TF32".
std::string precision_text(const PooledCase& entry) {
  const core::Row& row = entry.row();
  if (row.bits <= 0) return {};
  return fmt::format("{:.0f} bits, like {}", row.bits, core::precision_title(row.precision));
}

std::string setting_of(const PooledCase& entry) {
  return entry.id->tuning.empty() ? "the default" : core::to_text(entry.id->tuning);
}

/// The mode that a row took, where there was a choice and its path's label does not tell.
std::string launch_text(const Contest& contest, const PooledCase& entry) {
  const bool is_named = core::find(entry.id->conditions, "launch") != nullptr;
  return contest.kind().is_resident() && !is_named ? entry.row().launch : "";
}

std::vector<Cell> timing_cells(const Contest& contest, const PooledCase& entry,
                               bool verbose = true) {
  const auto scratch = static_cast<double>(entry.row().scratch_bytes);
  const core::Figures& figures = entry.figures;
  return {
      words("variant", entry.label()),
      words("path", contest.label),
      words("launch", launch_text(contest, entry)),
      {"median", if_known(entry.median, core::format_seconds)},
      {"spread", entry.timed() ? core::format_share(entry.spread) : ""},
      {"GB/s", if_known(figures.bytes_per_second / 1e9, core::format_number)},
      {"GFLOP/s", if_known(figures.flops_per_second / 1e9, core::format_number)},
      {"of limit",
       if_known(figures.limit_share, core::format_share, entry.is_flattered() ? "*" : "")},
      words("bound by", figures.limit_share > 0 ? entry.row().bound_by : ""),
      {"speed-up", speed_up_text(contest, entry)},
      {"+/-", uncertainty_text(entry)},
      words("precision", precision_text(entry)),
      words("rank", rank_text(contest, entry)),
      {"scratch", verbose ? if_known(scratch, core::format_bytes) : ""},
      {"peak memory", if_known(static_cast<double>(entry.row().peak_bytes), core::format_bytes)},
      {"host time", verbose ? if_known(entry.row().host_seconds, core::format_seconds) : ""},
      words("verdict", entry.verdict())};
}

std::vector<Cell> accuracy_cells(const PooledCase& entry) {
  const std::string error = entry.error_share > 0 ? core::format_share(entry.error_share) : "0%";
  return {words("reference", entry.row().reference),
          {"tolerance", if_known(entry.row().tolerance, core::format_number)},
          {"error / tolerance", entry.failure ? "" : error}};
}

/// The columns that only the page's table of all cases has room for.
std::vector<Cell> detail_cells(const PooledCase& entry) {
  const auto if_passed = [&](const std::string& text) { return entry.failure ? "" : text; };
  const std::int64_t calls = entry.row().calls_per_sample;
  return {{"transfer", if_known(entry.figures.transfer_share, core::format_share)},
          {"samples", entry.samples > 0 ? std::to_string(entry.samples) : ""},
          {"calls a sample", calls > 1 ? std::to_string(calls) : ""},
          words("stopped by", entry.row().stopped_by),
          {"checks", if_passed(std::to_string(entry.checked_runs))},
          words("same bits", if_passed(entry.reproducible ? "yes" : "no"))};
}

TextTable accuracy_table(const WorkloadResults& workload, Sizes sizes) {
  TextTable table{"Checks with a derived tolerance, or with another reference than the CPU's"};
  for (const auto& [problem, contest, entry] : leading_cases(workload, sizes)) {
    if (entry.row().reference.empty() && entry.row().tolerance <= 0) continue;
    std::vector<Cell> cells{words("variant", entry.label()), words("path", contest.label)};
    std::ranges::move(accuracy_cells(entry), std::back_inserter(cells));
    table.add(std::move(cells), problem.label);
  }
  return table;
}

TextTable phases_table(const WorkloadResults& workload, Sizes sizes) {
  TextTable table{.title = "Phases of a call on host pointers", .folded = true};
  for (const auto& [problem, contest, entry] : leading_cases(workload, sizes)) {
    if (!entry.timed() || !entry.row().phases) continue;
    const core::Phases& phases = *entry.row().phases;
    table.add({words("variant", entry.label()),
               words("path", contest.label),
               {"h2d", if_known(phases.h2d, core::format_seconds)},
               {"kernel", if_known(phases.kernel, core::format_seconds)},
               {"d2h", if_known(phases.d2h, core::format_seconds)},
               {"rest", if_known(phases.rest, core::format_seconds)},
               {"transfer", core::format_share(entry.figures.transfer_share)}},
              problem.label);
  }
  return table;
}

TextTable one_off_table(const WorkloadResults& workload) {
  TextTable table{
      "One-off costs, which no median includes (largest size; the fastest variant, and any with a "
      "setup)"};
  table.folded = true;
  for (const auto& [problem, contest, entry] : cases_of(workload, Sizes::largest)) {
    const core::OneOffCosts& costs = entry.row().one_off;
    const bool has_own_setup = costs.setup > 0 && entry.setting_rank == 0;
    if (&entry != contest.fastest() && !has_own_setup) continue;
    if (costs.pinning + costs.allocation + costs.setup + costs.first_call <= 0) continue;
    table.add({words("variant", entry.label()),
               words("path", contest.label),
               {"pinning", if_known(costs.pinning, core::format_seconds)},
               {"allocation", if_known(costs.allocation, core::format_seconds)},
               {"setup", if_known(costs.setup, core::format_seconds)},
               {"first call", if_known(costs.first_call, core::format_seconds)}},
              problem.label);
  }
  return table;
}

TextTable tuning_table(const WorkloadResults& workload) {
  TextTable table{"Best settings"};
  for (const auto& [problem, contest, best] : cases_of(workload)) {
    if (&best != contest.fastest(best.id->variant)) continue;
    std::size_t tried = 0;
    double worst = 0;
    std::vector<std::string> ties;
    for (const PooledCase& other : contest.cases) {
      if (other.id->variant != best.id->variant) continue;
      ++tried;
      worst = std::max(worst, other.median);
      if (&other != &best && other.timed() && within_noise(best, other)) {
        ties.push_back(setting_of(other));
      }
    }
    if (tried < 2) continue;
    table.add({words("variant", best.id->variant),
               words("path", contest.label),
               words("best", setting_of(best)),
               {"median", core::format_seconds(best.median)},
               {"tried", std::to_string(tried)},
               {"over the worst", core::format_ratio(worst / best.median)},
               words("ties with", list_in_words(ties, 2))},
              problem.label);
  }
  return table;
}

TextTable break_even_table(const WorkloadResults& workload) {
  TextTable table{"Break-even with the fastest cpu row (speed-up and calls are at the largest n)"};
  for (const SizeSweep& sweep : workload.sweeps) {
    for (const BreakEven& found : break_evens(sweep)) {
      const std::string calls =
          found.calls_to_repay ? std::to_string(*found.calls_to_repay) : "never";
      const std::string range =
          core::format_count(found.smallest) + " to " + core::format_count(found.largest);
      if (found.sizes == 1)
        table.add_notes({"n=" + core::format_count(found.largest) + " is the only size measured."});
      table.add({words("path", found.contest->label),
                 words("the GPU wins", found.sizes == 1 ? found.at_one_size() : found.verdict()),
                 words("n measured", found.sizes > 1 ? range : ""),
                 {"speed-up", core::format_ratio(found.speed_up)},
                 {"calls to repay a trip", found.has_round_trip ? calls : ""}},
                sweep.label);
    }
  }
  return table;
}

}  // namespace

std::vector<PlacedCase> leading_cases(const WorkloadResults& workload, Sizes sizes) {
  std::vector<PlacedCase> leading;
  for (const PlacedCase& placed : cases_of(workload, sizes)) {
    if (placed.entry.setting_rank < settings_shown) leading.push_back(placed);
  }
  return leading;
}

std::vector<std::string> footnotes(const PooledCase& entry) {
  std::vector<std::string> notes = explain_flags(entry.flags);
  if (entry.is_flattered()) {
    notes.insert(
        notes.begin(),
        "* The limit assumes that all data moves through memory, and a cache may have held "
        "some. Larger sizes, or --launch auto with a cold cache, show the true share.");
  } else if (entry.figures.limit_share > 1.005) {
    notes.emplace_back(
        "A share can pass 100% because the ceilings are measured. Reading alone, for example, is "
        "faster than a copy.");
  }
  return notes;
}

TextTable timing_table(const WorkloadResults& workload, Sizes sizes, bool verbose) {
  TextTable table;
  for (const auto& [problem, contest, entry] : cases_of(workload, sizes)) {
    if (entry.setting_rank >= settings_shown) {
      table.add_notes({fmt::format(
          "Each variant's best {} settings are shown. results.csv has them all.", settings_shown)});
      continue;
    }
    table.add(timing_cells(contest, entry, verbose), problem.label, emphasis_of(contest, entry));
    table.add_notes(footnotes(entry));
  }
  return table;
}

std::vector<TextTable> detail_tables(const WorkloadResults& workload, Sizes sizes, bool verbose) {
  return {diagnosis_table(workload),
          tuning_table(workload),
          accuracy_table(workload, sizes),
          break_even_table(workload),
          verbose ? kernels_table(workload) : TextTable{},
          counters_table(workload, sizes),
          phases_table(workload, sizes),
          verbose ? one_off_table(workload) : TextTable{}};
}

TextTable side_by_side_table(std::span<const Run> runs, const std::string& name) {
  TextTable table{"Medians side by side, at the largest sizes"};
  std::map<std::string, std::size_t> line_of_case;
  for (const auto& [run, workload] : runs_with(runs, name)) {
    for (const auto& [problem, contest, entry] : cases_of(workload, Sizes::largest)) {
      // Two files of one name may hold different data.
      const std::string key = entry.id->name() + entry.row().input_digest;
      const auto [line, is_new] = line_of_case.try_emplace(key, table.lines.size());
      if (is_new) {
        table.add({words("variant", entry.label()), words("path", contest.label)}, problem.label);
        for (const Run& each : runs) table.lines.back().cells.push_back({each.label, ""});
      }
      Cell& cell = table.lines[line->second].cells[2 + (&run - runs.data())];
      cell.text = entry.timed() ? core::format_seconds(entry.median) : entry.verdict();
      if (!entry.timed()) table.add_notes(explain_flags(entry.flags));
    }
  }
  table.lines = gathered(std::move(table.lines), [](const auto& line) { return line.group; });
  return table;
}

TextTable full_table(std::span<const Run> runs) {
  TextTable table;
  for (const Run& run : runs) {
    for (const WorkloadResults& workload : run.workloads) {
      for (const auto& [problem, contest, entry] : cases_of(workload)) {
        std::vector<Cell> cells{words("run", runs.size() > 1 ? run.label : ""),
                                words("workload", workload.name),
                                words("parameters", problem.label)};
        std::ranges::move(timing_cells(contest, entry), std::back_inserter(cells));
        std::ranges::move(detail_cells(entry), std::back_inserter(cells));
        std::ranges::move(accuracy_cells(entry), std::back_inserter(cells));
        table.add(std::move(cells), "", emphasis_of(contest, entry));
        table.add_notes(footnotes(entry));
      }
    }
  }
  return table;
}

}  // namespace warpgauge::reports
