#include "analysis/findings.hpp"

#include <algorithm>
#include <cstdint>
#include <map>

#include <fmt/format.h>

#include "analysis/break_even.hpp"
#include "analysis/flags.hpp"
#include "analysis/wording.hpp"
#include "text.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::reports {
namespace {

using Words = std::vector<std::string>;

std::string at(const std::string& input) { return input.empty() ? "" : " at " + input; }

/// The parts of this case's input that are not the same throughout the workload.
std::string varying_input(const WorkloadResults& workload, const core::CaseId& id) {
  const std::vector<PlacedCase> cases = cases_of(workload);
  core::Params varying = id.params;
  std::erase_if(varying, [&](const auto& param) {
    return std::ranges::all_of(cases, [&](const PlacedCase& other) {
      const core::Value* value = core::find(other.entry.id->params, param.first);
      return !value || *value == param.second;
    });
  });
  const bool one_file = std::ranges::all_of(
      cases, [&](const PlacedCase& other) { return other.entry.id->input == id.input; });
  return describe_input(varying, one_file ? "" : id.input);
}

/// "tuned is 1.50x as fast as cub (1.49 to 1.51)", or "tuned and cub tie at 12.0 us".
std::string outcome_of(const Contest& contest) {
  const PooledCase& winner = *contest.fastest();
  const std::string time = core::format_seconds(winner.median);
  if (contest.ranking.size() == 1) return winner.label() + " takes " + time;
  const Words leaders = contest.leaders();
  if (leaders.size() > 1) return list_in_words(leaders, 3) + " tie at " + time;
  return winner.label() + " is " + describe_lead(winner, *contest.ranking[1]);
}

std::string winner_sentence(const InputResults& problem, const Contest& contest) {
  const PooledCase& winner = *contest.fastest();
  const std::string rates = join(describe_rates(winner), ", ");
  std::string text =
      fmt::format("On {}{}, {} takes {}{}.", contest.label, at(problem.label), winner.label(),
                  core::format_seconds(winner.median), rates.empty() ? "" : " (" + rates + ")");
  if (winner.baseline && winner.baseline != &winner) {
    text += " Against the baseline, that is " + describe_lead(winner, *winner.baseline) + ".";
  }
  return text;
}

/// Counts the winners of all the settings, since one setting's winner need not win the others.
std::string other_settings_sentence(const WorkloadResults& workload, const std::string& path) {
  std::map<std::string, std::size_t> wins;
  std::size_t ties = 0;
  std::size_t settings = 0;
  for (const SizeSweep& sweep : workload.sweeps) {
    const Contest* contest = sweep.main_contest().second;
    if (!contest || contest->label != path || contest->ranking.size() < 2) continue;
    ++settings;
    const Words names = contest->leaders();
    if (names.size() == 1) ++wins[names.front()];
    if (names.size() > 1) ++ties;
  }
  if (settings < 2) return {};
  Words outcomes;
  for (const auto& [variant, count] : wins) {
    outcomes.push_back(fmt::format("{} wins {}", variant, count));
  }
  if (ties > 0) outcomes.push_back(fmt::format("{} {}", ties, ties == 1 ? "is a tie" : "are ties"));
  return fmt::format("Of {} settings, each at its largest size, {}.", settings,
                     list_in_words(outcomes));
}

std::string host_pointer_sentence(const InputResults& problem, const InputResults& already_named) {
  const PooledCase* device = problem.fastest_on(core::device_path);
  const PooledCase* best = problem.fastest_over_link();
  if (!best) return {};
  const auto cost = [&](const PooledCase& entry) {
    std::string share =
        if_known(entry.figures.transfer_share, core::format_share, " of it transfer");
    if (share.empty()) share = describe_share(entry);
    const double ratio = device ? entry.median / device->median : 0;
    const std::string remarks =
        join({if_known(ratio, core::format_ratio, " the time on device"), share}, ", ");
    return fmt::format("{} on {}{}", core::format_seconds(entry.median), entry.id->path,
                       remarks.empty() ? "" : " (" + remarks + ")");
  };
  const PooledCase* plain = problem.fastest_on(core::path_named("pageable"));
  return fmt::format(
      "With host pointers, a call{} takes {}.",
      &problem == &already_named ? "" : " at " + problem.size,
      plain && plain != best ? cost(*plain) + ", and at best " + cost(*best) : cost(*best));
}

/// "from n=2^14 on pinned and mapped", for the paths that win first and for those that never do.
std::string break_even_sentence(std::vector<BreakEven> found) {
  if (found.empty()) return {};
  std::ranges::stable_sort(found, {},
                           [](const BreakEven& entry) { return entry.from.value_or(INT64_MAX); });
  const auto size_of = [](const BreakEven& entry) {
    return (entry.sizes == 1 ? "at n=" : "from n=") + core::format_count(entry.from.value_or(-1));
  };
  Words wins;
  Words losers;
  for (const std::vector<BreakEven>& alike : group_by(found, size_of)) {
    Words paths;
    for (const BreakEven& entry : alike) paths.push_back(entry.contest->label);
    if (alike[0].from) wins.push_back(size_of(alike[0]) + " on " + list_in_words(paths));
    if (!alike[0].from) losers.insert(losers.end(), paths.begin(), paths.end());
  }
  const bool one_size =
      std::ranges::all_of(found, [](const BreakEven& entry) { return entry.sizes == 1; });
  const std::string losses = "on " + list_in_words(losers) + (one_size ? "" : " in this range");
  std::string text = "The GPU beats the CPU " + join(wins, ", ");
  if (!losers.empty()) text += ", but not " + losses;
  if (wins.empty()) {
    const std::string size = one_size ? "at n=" + core::format_count(found[0].largest) + " " : "";
    text = "The GPU does not beat the CPU " + size + losses;
  }
  return text + ".";
}

std::string repayment_sentence(const std::vector<BreakEven>& found) {
  for (const BreakEven& entry : found) {
    if (entry.calls_to_repay.value_or(0) < 2) continue;
    return fmt::format("At n={}, {} calls on resident data repay one round trip on {}.",
                       core::format_count(entry.largest), *entry.calls_to_repay,
                       entry.contest->label);
  }
  return {};
}

/// "On h2d at bytes=2^30: pinned 41.0 GB/s and pageable 5.10 GB/s."
std::string ranking_sentence(const InputResults& problem, const Contest& contest) {
  Words entries;
  for (const PooledCase* entry : contest.ranking) {
    const bool is_transfer = entry->row().kind == core::Kind::transfer;
    const std::string rate = core::format_rate(entry->figures.bytes_per_second);
    entries.push_back(entry->label() + " " +
                      (is_transfer ? rate : core::format_seconds(entry->median)));
  }
  return fmt::format("On {}{}: {}.", contest.label, at(problem.label), list_in_words(entries));
}

/// Transfers and allocations have no main path, so each path is ranked at its largest size.
Words experiment_findings(const WorkloadResults& workload) {
  constexpr std::size_t most_sentences = 8;
  Words sentences;
  for (const auto& [problem, contest, entry] : cases_of(workload, Sizes::largest)) {
    if (&entry != contest.fastest() || sentences.size() == most_sentences) continue;
    sentences.push_back(ranking_sentence(problem, contest));
  }
  return sentences;
}

}  // namespace

std::string summary_of(const WorkloadResults& workload) {
  const std::vector<PlacedCase> cases = cases_of(workload);
  std::size_t failed = 0;
  Words failed_variants;
  for (const auto& [problem, contest, entry] : cases) {
    if (!entry.failure) continue;
    ++failed;
    add_once(failed_variants, entry.id->variant);
  }
  if (failed == cases.size()) return "Every case failed.";

  std::string text = count_of(cases.size() - failed, "case") + " passed, untimed";
  if (const Contest* contest = workload.main_sweep().main_contest().second) {
    const PooledCase& winner = *contest->fastest();
    const std::string share = describe_share(winner);
    text = fmt::format("On {}{}, {}{}", contest->label, at(varying_input(workload, *winner.id)),
                       outcome_of(*contest), share.empty() ? "" : ", reaching " + share);
  }
  if (failed == 0) return text + ".";
  return fmt::format("{}, but {} of {} failed.", text, count_of(failed, "case"),
                     list_in_words(failed_variants));
}

std::vector<std::string> summary_notes(const WorkloadResults& workload) {
  const Contest* contest = workload.main_sweep().main_contest().second;
  if (!contest) return {};
  Words flags = contest->fastest()->flags;
  if (contest->ranking.size() > 1) {
    for (const std::string& flag : contest->ranking[1]->flags) flags.push_back(flag);
  }
  return explain_flags(flags);
}

std::vector<std::string> findings_of(const WorkloadResults& workload) {
  if (workload.kind != core::Kind::workload) return experiment_findings(workload);
  const SizeSweep& sweep = workload.main_sweep();
  const auto [problem, contest] = sweep.main_contest();
  if (!contest) return {};
  const std::vector<BreakEven> found = break_evens(sweep);
  Words sentences{winner_sentence(*problem, *contest),
                  other_settings_sentence(workload, contest->label),
                  host_pointer_sentence(sweep.problem_with_most_paths(), *problem),
                  join({break_even_sentence(found), repayment_sentence(found)}, " ")};
  std::erase(sentences, "");
  return sentences;
}

}  // namespace warpgauge::reports
