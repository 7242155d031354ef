#include "analysis/case.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "text.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::reports {
namespace {

void summarise(Case& entry) {
  if (entry.failure) entry.rows.clear();
  std::ranges::stable_sort(entry.rows, {}, &Row::repetition);
  std::vector<double> samples;
  for (const Row* row : entry.rows) {
    std::ranges::copy_if(row->samples_seconds, std::back_inserter(samples),
                         [](double sample) { return std::isfinite(sample); });
    for (const std::string& flag : row->flags) add_once(entry.flags, flag);
    entry.checked_runs += row->checked_runs;
    entry.reproducible = entry.reproducible && row->reproducible;
    entry.error_share = std::max(entry.error_share, row->error_share);
  }
  entry.samples = samples.size();
  entry.median = median(samples);
  entry.spread = spread(samples);
  entry.quartiles = quartiles(samples);
  entry.interval = median_interval(samples);
  entry.figures = figures_of(entry.row(), entry.median);
  for (const Row* row : entry.rows) {
    if (entry.rows.size() == 1 || row->samples_seconds.empty()) continue;
    const double own = median(row->samples_seconds);
    entry.interval = {std::min(entry.interval.low, own), std::max(entry.interval.high, own)};
  }
}

}  // namespace

const Row& Case::row() const {
  static const Row blank;
  return rows.empty() ? blank : *rows.front();
}

bool Case::has_flag(std::string_view flag) const {
  return std::ranges::find(flags, flag) != flags.end();
}

bool Case::is_bound_by_arithmetic() const {
  return std::ranges::count(arithmetic_ceilings, row().bound_by, &ArithmeticCeiling::name) > 0;
}

bool Case::is_flattered() const {
  if (figures.limit_share <= 0 || is_bound_by_arithmetic()) return false;
  const PathKind& path = path_named(id->path);
  const bool starts_in_cache = id->cache != "cold" && path.is_resident();
  // The ceiling is a copy's rate, and a kernel that only reads can honestly pass that by a tenth.
  const bool beats_memory = figures.limit_share > 1.15 && !path.crosses_link();
  return has_flag("writes-in-cache") || starts_in_cache || beats_memory;
}

std::string Case::label() const { return join({id->variant, to_text(id->tuning)}, " "); }

std::string Case::verdict() const {
  if (!failure) return join({"ok", join(flags, ", ")}, ", ");
  std::string status = failure->status;
  for (char& c : status) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return status;
}

std::vector<Case> pool_cases(const Results& results) {
  std::vector<Case> cases;
  std::map<std::pair<int, std::string>, std::size_t> places;
  const auto case_of = [&](const CaseId& id, int machine) -> Case& {
    const auto [place, is_new] = places.try_emplace({machine, id.name()}, cases.size());
    if (is_new) cases.push_back({.id = &id, .machine = machine});
    return cases[place->second];
  };
  for (const Row& row : results.rows) case_of(row.id, row.machine).rows.push_back(&row);
  for (const Failure& failure : results.failures) {
    case_of(failure.id, failure.machine).failure = &failure;
  }
  for (Case& entry : cases) summarise(entry);
  return cases;
}

const Machine& machine_of(const Results& results, int index) {
  static const Machine blank;
  const auto place = static_cast<std::size_t>(index);
  return place < results.machines.size() ? results.machines[place] : blank;
}

Interval speed_up_interval(const Case& entry, const Case& rival) {
  if (entry.samples < 2 || rival.samples < 2) return {};
  return {rival.interval.low / entry.interval.high, rival.interval.high / entry.interval.low};
}

bool have_different_input(const Case& a, const Case& b) {
  const std::string& first = a.row().input_digest;
  const std::string& second = b.row().input_digest;
  return !first.empty() && !second.empty() && first != second;
}

bool within_noise(const Case& a, const Case& b) {
  // Under 1%, even tight samples do not repeat from one run to the next.
  return (a.interval.low <= b.interval.high && b.interval.low <= a.interval.high) ||
         std::abs(a.median - b.median) < 0.01 * std::min(a.median, b.median);
}

}  // namespace warpgauge::reports
