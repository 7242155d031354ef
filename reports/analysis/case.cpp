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

void summarise(PooledCase& entry) {
  if (entry.failure) entry.rows.clear();
  std::ranges::stable_sort(entry.rows, {}, &core::Row::repetition);
  std::vector<double> samples;
  for (const core::Row* row : entry.rows) {
    std::ranges::copy_if(row->samples_seconds, std::back_inserter(samples),
                         [](double sample) { return std::isfinite(sample); });
    for (const std::string& flag : row->flags) add_once(entry.flags, flag);
    entry.checked_runs += row->checked_runs;
    entry.reproducible = entry.reproducible && row->reproducible;
    entry.error_share = std::max(entry.error_share, row->error_share);
  }
  entry.samples = samples.size();
  entry.median = core::median(samples);
  entry.spread = core::spread(samples);
  entry.quartiles = core::quartiles(samples);
  entry.interval = core::median_interval(samples);
  entry.figures = core::figures_of(entry.row(), entry.median);
  for (const core::Row* row : entry.rows) {
    if (entry.rows.size() == 1 || row->samples_seconds.empty()) continue;
    const double own = core::median(row->samples_seconds);
    entry.interval = {std::min(entry.interval.low, own), std::max(entry.interval.high, own)};
  }
}

}  // namespace

const core::Row& PooledCase::row() const {
  static const core::Row blank;
  return rows.empty() ? blank : *rows.front();
}

bool PooledCase::has_flag(std::string_view flag) const {
  return std::ranges::find(flags, flag) != flags.end();
}

bool PooledCase::is_bound_by_arithmetic() const {
  return std::ranges::count(core::arithmetic_ceilings, row().bound_by,
                            &core::ArithmeticCeiling::name) > 0;
}

bool PooledCase::is_flattered() const {
  if (figures.limit_share <= 0 || is_bound_by_arithmetic()) return false;
  const core::PathKind& path = core::path_named(id->path);
  const bool starts_in_cache = id->cache != "cold" && path.is_resident();
  // The ceiling is a copy's rate, and a kernel that only reads can honestly pass that by a tenth.
  const bool beats_memory = figures.limit_share > 1.15 && !path.crosses_link();
  return has_flag("writes-in-cache") || starts_in_cache || beats_memory;
}

std::string PooledCase::label() const {
  return join({id->variant, core::to_text(id->tuning)}, " ");
}

std::string PooledCase::verdict() const {
  if (!failure) return join({"ok", join(flags, ", ")}, ", ");
  std::string status = failure->status;
  for (char& c : status) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return status;
}

std::vector<PooledCase> pool_cases(const core::Results& results) {
  std::vector<PooledCase> cases;
  std::map<std::pair<int, std::string>, std::size_t> places;
  const auto case_of = [&](const core::CaseId& id, int machine) -> PooledCase& {
    const auto [place, is_new] = places.try_emplace({machine, id.name()}, cases.size());
    if (is_new) {
      cases.push_back({.id = &id,
                       .machine = machine,
                       .multiprocessors = machine_of(results, machine).multiprocessors});
    }
    return cases[place->second];
  };
  for (const core::Row& row : results.rows) case_of(row.id, row.machine).rows.push_back(&row);
  for (const core::Failure& failure : results.failures) {
    case_of(failure.id, failure.machine).failure = &failure;
  }
  for (PooledCase& entry : cases) summarise(entry);
  return cases;
}

const core::Machine& machine_of(const core::Results& results, int index) {
  static const core::Machine blank;
  const auto place = static_cast<std::size_t>(index);
  return place < results.machines.size() ? results.machines[place] : blank;
}

core::Interval speed_up_interval(const PooledCase& entry, const PooledCase& rival) {
  if (entry.samples < 2 || rival.samples < 2) return {};
  return {rival.interval.low / entry.interval.high, rival.interval.high / entry.interval.low};
}

bool have_different_input(const PooledCase& a, const PooledCase& b) {
  const std::string& first = a.row().input_digest;
  const std::string& second = b.row().input_digest;
  return !first.empty() && !second.empty() && first != second;
}

bool within_noise(const PooledCase& a, const PooledCase& b) {
  // Under 1%, even tight samples do not repeat from one run to the next.
  return (a.interval.low <= b.interval.high && b.interval.low <= a.interval.high) ||
         std::abs(a.median - b.median) < 0.01 * std::min(a.median, b.median);
}

}  // namespace warpgauge::reports
