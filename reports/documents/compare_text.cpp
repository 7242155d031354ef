#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "analysis/flags.hpp"
#include "analysis/wording.hpp"
#include "draw/table.hpp"
#include "text.hpp"
#include "warpgauge/core/units.hpp"
#include "warpgauge/reports/compare.hpp"

namespace warpgauge::reports {
namespace {

// Together these keep the Markdown within the 65,536 characters of a comment on GitHub.
constexpr std::size_t most_notable_lines = 50;
constexpr std::size_t most_lines = 300;

std::string outcome_text(const CaseChange& entry) {
  constexpr std::array names{"same", "slower",      "faster",        "new",
                             "gone", "now failing", "still failing", "fixed"};
  const std::string word = names.at(static_cast<std::size_t>(entry.outcome));
  if (entry.fails()) return "FAIL: " + word;
  const bool could_gate = entry.compared() || entry.outcome == Fate::gone;
  return could_gate && !entry.gates ? word + ", not gated" : word;
}

std::string percent(double share) { return fmt::format("{:+.1f}%", 100 * share); }

std::string interval_text(const CaseChange& entry) {
  return percent(entry.interval.low) + " to " + percent(entry.interval.high);
}

Emphasis change_emphasis(const CaseChange& entry) {
  return entry.fails() ? Emphasis::bad : Emphasis::plain;
}

TextTable times_table(const Comparison& comparison) {
  TextTable table{.title = "Changes in time, with 95% intervals", .folded = true};
  for (const CaseChange& entry : comparison.cases) {
    if (!entry.compared()) continue;
    const core::CaseId& id = entry.id;
    table.add({words("variant", join({id.variant, core::to_text(id.tuning)}, " ")),
               words("path", describe_path(id)),
               {"old", core::format_seconds(entry.old_seconds)},
               {"new", core::format_seconds(entry.new_seconds)},
               {"change", percent(entry.change)},
               {"interval", interval_text(entry)},
               words("verdict", outcome_text(entry)),
               words("flags", entry.detail)},
              join({id.workload, describe_input(id.params, id.input)}, " "),
              change_emphasis(entry));
    table.add_notes(explain_flags(entry.flags));
  }
  return table;
}

/// Every case that did not stay the same, with those that fail the gate first.
std::vector<const CaseChange*> notable_cases(const Comparison& comparison) {
  std::vector<const CaseChange*> notable;
  for (const CaseChange& entry : comparison.cases) {
    if (entry.outcome != Fate::same) notable.push_back(&entry);
  }
  std::ranges::stable_sort(notable, {}, [](const CaseChange* entry) {
    return std::pair(!entry->fails(), entry->outcome);
  });
  return notable;
}

std::string what_happened(const CaseChange& entry) {
  if (!entry.compared()) return entry.detail;
  return fmt::format("{} to {}, {} ({})", core::format_seconds(entry.old_seconds),
                     core::format_seconds(entry.new_seconds), percent(entry.change),
                     interval_text(entry));
}

}  // namespace

std::string render_comparison(const Comparison& comparison) {
  std::string text = to_terminal(times_table(comparison));
  std::string heading;
  std::vector<const CaseChange*> notable = notable_cases(comparison);
  // What fails the gate goes last, where a terminal leaves it in view.
  std::ranges::stable_partition(notable, [](const CaseChange* entry) { return !entry->fails(); });
  for (const CaseChange* entry : notable) {
    if (heading != outcome_text(*entry)) text += outcome_text(*entry) + "\n";
    heading = outcome_text(*entry);
    text += wrap(join({entry->id.name(), what_happened(*entry)}, ": "), "  ");
  }
  if (!notable.empty()) text += "\n";
  for (const std::string& warning : comparison.warnings) text += wrap("Warning: " + warning);
  return text + wrap(comparison.verdict);
}

std::string render_comparison_markdown(const Comparison& comparison) {
  std::string text = "**" + escape_markdown(comparison.verdict) + "**\n\n";
  for (const std::string& warning : comparison.warnings) {
    text += "> Warning: " + escape_markdown(warning) + "\n\n";
  }
  TextTable notable{"What changed"};
  for (const CaseChange* entry : notable_cases(comparison)) {
    notable.add({words("verdict", outcome_text(*entry)), words("case", entry->id.name()),
                 words("detail", shorten(what_happened(*entry), 200))},
                "", change_emphasis(*entry));
  }
  return text + to_markdown(first_lines(notable, most_notable_lines)) +
         to_markdown(first_lines(times_table(comparison), most_lines));
}

}  // namespace warpgauge::reports
