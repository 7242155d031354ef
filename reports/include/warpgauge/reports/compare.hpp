#pragma once

#include <string>
#include <vector>

#include "warpgauge/core/results.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::reports {

/// The lists select the cases that must be present and no slower; an empty list selects all. With
/// no `paths`, only the workloads' `device` rows gate on time. A new failure always gates.
struct CompareOptions {
  double threshold_percent = 5;
  std::vector<std::string> workloads{};
  std::vector<std::string> variants{};
  std::vector<std::string> paths{};
  core::Params params{};  // a name that is repeated may have any of its values
};

/// What became of a case. It is `same` unless its time moved past the threshold and the noise.
enum class Fate { same, slower, faster, added, gone, now_failing, still_failing, fixed };

/// One case in both runs.
struct CaseChange {
  core::CaseId id;
  Fate outcome = Fate::same;
  bool gates = false;      // whether a bad outcome here fails the comparison
  double old_seconds = 0;  // zero where there is no time
  double new_seconds = 0;
  double change = 0;                 // in time: 0.1 is 10% slower
  core::Interval interval{};         // for the change: 95%, widened by what moves between runs
  std::string detail{};              // a failure's message, why a case is gone, or the rows' flags
  std::vector<std::string> flags{};  // of either run's rows, if both have a time
  std::string launch_change{};       // set if those rows took different launch modes
  bool timed_differently = false;    // so much that it counts as gone

  /// Whether the case has a time in both runs.
  bool compared() const { return old_seconds > 0 && new_seconds > 0; }
  /// Whether this case fails the comparison.
  bool fails() const;
};

/// The verdict of the regression gate, and the changes that it rests on.
struct Comparison {
  std::vector<CaseChange> cases;
  std::vector<std::string> warnings;
  bool passed = false;  // exit status 0, or else 1
  std::string verdict;  // one sentence that says why
};

/// Compares two separate runs, case by case.
/// A threshold below zero, or a selection that matches no case, is a UsageError.
Comparison compare_results(const core::Results& old_run, const core::Results& new_run,
                           const CompareOptions& options);

/// The same gate, for runs whose samples two programs took in turns on one card. It resolves much
/// smaller changes, because drift cancels within each pair.
///
/// Each case has a row for each repetition, and each repetition should use fresh processes and
/// buffers. Sample i of a row pairs with sample i of the same repetition in the other run. Rows and
/// samples past the end of the shorter run are ignored. One repetition of 30 pairs is enough for a
/// steady case, and more repetitions narrow the interval.
Comparison compare_paired(const core::Results& old_run, const core::Results& new_run,
                          const CompareOptions& options);

/// For a terminal, with the verdict last.
std::string render_comparison(const Comparison& comparison);
/// For a pull request, with the verdict first.
std::string render_comparison_markdown(const Comparison& comparison);

}  // namespace warpgauge::reports
