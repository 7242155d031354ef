#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "documents/documents.hpp"
#include "text.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::reports {
namespace {

std::string rate(double per_second, std::string_view unit = "B") {
  return per_second > 0 ? core::format_rate(per_second, unit) : "";
}

/// Skips are summarised by this. The reasons for one variant's settings often differ only in their
/// numbers, so those count as one.
std::string kind_of_skip(const core::Skip& skip) {
  if (skip.id.tuning.empty()) return skip.reason;
  std::string reason = skip.reason;
  std::erase_if(reason, [](char c) { return c >= '0' && c <= '9'; });
  return skip.id.workload + "\n" + skip.id.variant + "\n" + reason;
}

std::string summarise_skips(const std::vector<core::Skip>& skips) {
  const core::Skip& first = skips.front();
  if (skips.size() == 1) return first.id.name() + ": " + first.reason;
  std::vector<std::string> workloads;
  std::vector<std::string> variants;
  std::vector<std::string> paths;
  std::vector<std::string> settings;
  std::string reason = first.reason;
  for (const core::Skip& skip : skips) {
    add_once(workloads, skip.id.workload);
    add_once(variants, skip.id.variant);
    add_once(paths, skip.id.path);
    add_once(settings, core::to_text(skip.id.tuning));
    if (skip.reason != first.reason) reason = "for the first, " + first.reason;
  }
  const std::string with = first.id.tuning.empty() ? "" : " with " + list_in_words(settings, 4);
  return fmt::format("{} cases of {} ({}) on {}{}: {}", skips.size(), list_in_words(workloads),
                     list_in_words(variants), list_in_words(paths), with, reason);
}

}  // namespace

std::vector<ResultsFile> results_files_of(std::span<const Run> runs) {
  std::vector<ResultsFile> files;
  for (const Run& run : runs) {
    if (files.empty() || files.back().results != run.results) files.push_back({run.results, ""});
    files.back().label = join({files.back().label, run.label}, " + ");
  }
  if (files.size() == 1) files.front().label.clear();
  return files;
}

std::vector<std::string> workload_names(std::span<const Run> runs) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const core::Kind kind : {core::Kind::workload, core::Kind::transfer, core::Kind::alloc}) {
    for (const Run& run : runs) {
      for (const WorkloadResults& workload : run.workloads) {
        if (workload.kind == kind && seen.insert(workload.name).second)
          names.push_back(workload.name);
      }
    }
  }
  return names;
}

std::string byline(std::span<const Run> runs) {
  std::vector<std::string> parts;
  for (const Run& run : runs) parts.push_back(run.label);
  if (runs.size() == 1) {
    const core::Results& results = *runs.front().results;
    if (!results.preset.empty()) parts.push_back("preset " + results.preset);
    parts.push_back(results.date.substr(0, results.date.find('T')));
  }
  return join(parts, " · ");
}

TextTable machine_table(const Run& run) {
  TextTable table;
  const auto add = [&](const std::string& item, const auto& describe_machine) {
    std::vector<std::string> values;
    for (const int index : run.machines) add_once(values, describe_machine(run.machine(index)));
    const std::string value = join(values, "; ");
    if (!value.empty()) table.add({words("item", item), words("value", value)});
  };
  using M = const core::Machine&;
  add("Host", [](M m) { return m.host; });
  add("GPU", [](M m) {
    return join({m.gpu.value_or("none"), m.device > 0 ? fmt::format("device {}", m.device) : ""},
                ", ");
  });
  add("CPU", [](M m) { return join({m.cpu, count_of(m.cores, "core")}, ", "); });
  add("Driver", [](M m) { return m.driver; });
  add("Toolkit", [](M m) { return m.toolkit; });
  add("Compiler flags", [](M m) { return m.compiler_flags; });
  add("Commit", [](M m) { return m.commit; });
  add("Device copy, read + write", [](M m) { return rate(m.ceilings.copy); });
  add("Host to device", [](M m) { return rate(m.ceilings.h2d); });
  add("Device to host", [](M m) { return rate(m.ceilings.d2h); });
  add("Both ways at once", [](M m) { return rate(m.ceilings.duplex); });
  add("Host copy, read + write", [](M m) { return rate(m.ceilings.cpu_copy); });
  add("Host read", [](M m) { return rate(m.ceilings.cpu_read); });
  for (const core::ArithmeticCeiling& ceiling : core::arithmetic_ceilings) {
    add(std::string(ceiling.about), [&](M m) { return rate(m.ceilings.*ceiling.flops, "FLOP"); });
  }
  add("An empty kernel",
      [](M m) { return if_known(m.empty_kernel_seconds, core::format_seconds); });
  add("Date", [&](M) { return run.results->date; });
  add("Preset", [&](M) { return run.results->preset; });
  add("Seed", [&](M) { return std::to_string(run.results->seed); });
  return table;
}

std::string pass_count_sentence(const core::Results& results) {
  const std::vector<PooledCase> cases = pool_cases(results);
  const auto failed = static_cast<std::size_t>(std::ranges::count_if(cases, &PooledCase::failure));
  const std::string skipped =
      results.skipped.empty() ? "" : count_of(results.skipped.size(), "case") + " could not run.";
  std::string verdict = fmt::format("All {} cases passed their checks.", cases.size());
  if (cases.empty()) verdict = "No case ran.";
  if (cases.size() == 1) verdict = "The one case passed its checks.";
  if (failed > 0) verdict = fmt::format("{} of {} failed.", failed, count_of(cases.size(), "case"));
  return join({verdict, skipped}, " ");
}

std::vector<std::string> notes_of(const core::Results& results) {
  std::vector<std::string> notes;
  if (results.partial) notes.emplace_back("These results are partial: not every case ran.");
  if (results.shard) {
    notes.push_back(
        fmt::format("This is shard {} of {}.", results.shard->index, results.shard->count));
  }
  notes.insert(notes.end(), results.notes.begin(), results.notes.end());
  return notes;
}

std::vector<std::string> skip_summary(const core::Results& results) {
  std::vector<std::string> lines;
  for (const std::vector<core::Skip>& skips : group_by(results.skipped, kind_of_skip)) {
    lines.push_back(summarise_skips(skips));
  }
  return lines;
}

}  // namespace warpgauge::reports
