#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "text.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::reports {
namespace {

std::string passes_text(const core::Results& results) {
  struct Totals {
    int passed = 0;
    double error_share = 0;
    std::set<std::string> paths;
  };
  std::map<std::string, Totals> counts;
  for (const core::Row& row : results.rows) {
    Totals& count = counts[row.id.workload + " " + row.id.variant];
    ++count.passed;
    count.error_share = std::max(count.error_share, row.error_share);
    count.paths.insert(row.id.path);
  }
  std::string text;
  for (const auto& [name, count] : counts) {
    text += fmt::format("{:32} {:5} passed on {}, largest error {:.0f}% of the tolerance\n",
                        printable(name), count.passed, count_of(count.paths.size(), "path"),
                        100 * count.error_share);
  }
  return text;
}

/// One line for each reason. A stress is mostly left out for all of a workload's variants at once.
std::string skips_text(const core::Results& results) {
  struct Group {
    int cases = 0;
    std::set<std::string> variants;
  };
  std::map<std::pair<std::string, std::string>, Group> groups;
  std::set<std::string> failed;
  for (const core::Failure& failure : results.failures) failed.insert(subject_of(failure.id));
  for (const core::Skip& skip : results.skipped) {
    const std::string subject = subject_of(skip.id);
    const core::Value* stress = core::find(skip.id.conditions, "stress");
    const bool by_stress = stress != nullptr && !failed.contains(subject);
    Group& group = groups[{
        by_stress ? skip.id.workload + " under the stress " + core::to_text(*stress) : subject,
        skip.reason}];
    ++group.cases;
    if (by_stress) group.variants.insert(skip.id.variant);
  }
  std::string text;
  for (const auto& [key, group] : groups) {
    const std::string variants =
        group.variants.empty() ? "" : fmt::format(" ({})", fmt::join(group.variants, ", "));
    text += printable(fmt::format("skipped {} of {}{}: {}", group.cases, key.first, variants,
                                  key.second)) +
            "\n";
  }
  return text;
}

/// A command stays on the line of its title, and code of several lines stands below it.
std::string reproduce_text(const std::string& code) {
  if (code.find('\n') == std::string::npos) return "  Reproduce: " + printable(code) + "\n";
  std::string text = "  Reproduce:\n";
  std::istringstream lines(code);
  for (std::string line; std::getline(lines, line);) text += "    " + printable(line) + "\n";
  return text;
}

}  // namespace

bool has_only_verdicts(const core::Results& results) {
  return results.preset == core::verify_preset;
}

std::string render_verdicts(const core::Results& results) {
  std::string text = passes_text(results) + skips_text(results);
  for (const core::Failure& failure : results.failures) {
    text += fmt::format("\nFAILED ({}) {}\n  {}\n", printable(failure.status),
                        printable(failure.id.name()), printable(failure.message));
    if (!failure.reproduce.empty()) text += reproduce_text(failure.reproduce);
  }
  return text + fmt::format("\n{} passed, {} failed, {} skipped\n", results.rows.size(),
                            results.failures.size(), results.skipped.size());
}

}  // namespace warpgauge::reports
