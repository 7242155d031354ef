#include "run/programs.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <map>

#include "run/preparation.hpp"
#include "trial/turns.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {
namespace {

// Some tens of pairs resolve a change of well under 1%, and a slow case stops sooner.
constexpr SamplingLimits paired_limits{.min_seconds = 0.08, .cap_seconds = 0.3, .cap_samples = 40};

/// One program's plan and results.
using Side = std::unique_ptr<Preparation>;

Side prepare(const std::filesystem::path& program, const Selection& selection, RunOptions options) {
  if (!std::filesystem::is_regular_file(program)) {
    throw UsageError(program.string() + " is not a program: there is no such file");
  }
  options.isolation.enabled = true;
  options.isolation.program = std::filesystem::absolute(program);
  options.command_line = {options.isolation.program};
  options.settings.repetitions = 1;
  options.settings.measures_ceilings = false;
  options.settings.lists_kernels = false;
  Side side;
  try {
    side = std::make_unique<Preparation>(selection, options, Mode::time, options.preset);
  } catch (const UsageError& error) {
    throw UsageError(program.string() + ": " + error.what());
  } catch (const MachineError& error) {
    throw MachineError(program.string() + ": " + error.what() +
                       " (it must be built with a warpgauge that has `compare --programs`)");
  }
  if (selection.paths.empty()) {
    // A gate that fell back to the CPU would pass kernels that it never ran.
    if (!side->supervisor->inventory().machine.gpu) {
      throw MachineError("comparing programs needs a GPU; to gate CPU code, give --path cpu");
    }
    keep_cases(side->plan, takes_batches);
  }
  filter_cases(side->plan, options.filter);
  side->results.skipped = fit_to_machine(side->plan, side->supervisor->inventory());
  for (Job& job : side->plan) {
    job.limits = paired_limits;
    job.limits.min_seconds = std::max(job.limits.min_seconds, options.min_seconds);
    job.limits.fixed_samples = options.fixed_samples;
  }
  return side;
}

/// One case in the programs that have it: the old one's first.
struct Match {
  std::vector<Preparation*> sides;
  std::vector<CaseResult> cases;
};

std::vector<Match> match_cases(const std::array<Side, 2>& sides) {
  std::vector<Match> matches;
  std::map<std::string, std::size_t> by_name;
  for (const Side& side : sides) {
    for (const Job& job : side->plan) {
      for (const Case& chosen : job.cases) {
        const auto [entry, is_new] = by_name.try_emplace(chosen.id.name(), matches.size());
        if (is_new) matches.emplace_back();
        matches[entry->second].sides.push_back(side.get());
        matches[entry->second].cases.push_back({job, chosen, {}});
      }
    }
  }
  return matches;
}

void time_match(Match& match, Launch launch) {
  std::vector<Entrant> entrants;
  for (std::size_t i = 0; i < match.cases.size(); ++i) {
    set_launch(match.cases[i].chosen, launch);
    entrants.push_back(
        {match.sides[i]->supervisor.get(), &match.cases[i].job, &match.cases[i].chosen});
  }
  std::vector<Outcome> outcomes = time_in_turns(entrants);
  for (std::size_t i = 0; i < outcomes.size(); ++i) match.cases[i].outcome = std::move(outcomes[i]);
}

/// Tries the modes from the finest down, until one suits the old program and the new one can run
/// in it.
void time_in_finest_mode(Match& match) {
  if (!takes_batches(match.cases.front().chosen)) return time_match(match, Launch::single);
  for (const Launch launch : {Launch::graph, Launch::stream, Launch::single}) {
    time_match(match, launch);
    const Outcome& before = match.cases.front().outcome;
    const Outcome& after = match.cases.back().outcome;
    // A right variant need not survive a replay, if it copies from its own stack for one.
    const bool counts = after.failed() && launch != Launch::graph;
    if (before.verdict == Verdict::timeout) return;  // Each further try would cost as long.
    if (before.verdict == Verdict::passed && (after.verdict == Verdict::passed || counts)) return;
  }
}

void record(Match& match, int repetition, int repetitions) {
  for (std::size_t i = 0; i < match.cases.size(); ++i) {
    for (core::Row& row : match.cases[i].outcome.rows) {
      row.repetition = repetition;
      row.repetitions = repetitions;
    }
    match.sides[i]->record(match.cases[i], match.sides[i]->options.settings);
  }
}

}  // namespace

PairedRuns run_programs(const std::filesystem::path& old_program,
                        const std::filesystem::path& new_program, const Selection& selection,
                        const RunOptions& options) {
  // Starting CUDA takes longer than timing a case, so the two programs do it at once.
  RunOptions unobserved = options;
  unobserved.observer = nullptr;
  auto old_side = std::async(std::launch::async, prepare, old_program, selection, unobserved);
  Side new_side = prepare(new_program, selection, options);
  const std::array sides{old_side.get(), std::move(new_side)};

  std::vector<Match> matches = match_cases(sides);
  RunObserver& observer = *sides[1]->options.observer;
  const int repetitions = options.settings.repetitions;
  for (int repetition = 0; repetition < repetitions; ++repetition) {
    observer.starting_pass("Comparing", sides[1]->plan, sides[1]->results);
    for (Match& match : matches) {
      observer.starting(match.cases.back().chosen);
      if (repetition == 0) {
        time_in_finest_mode(match);
      } else {
        time_match(match, match.cases.front().chosen.launch);
      }
      record(match, repetition, repetitions);
    }
    auto old_retires =
        std::async(std::launch::async, [&] { sides[0]->supervisor->retire_worker(); });
    sides[1]->supervisor->retire_worker();
    old_retires.get();
  }
  return {std::move(sides[0]->results), std::move(sides[1]->results)};
}

}  // namespace warpgauge::bench
