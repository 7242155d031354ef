#include "trial/turns.hpp"

#include <algorithm>
#include <map>

#include "problem/case_failure.hpp"
#include "trial/sampling.hpp"

namespace warpgauge::bench {
namespace {

/// One attempt at timing a group of cases together.
class Turns {
 public:
  explicit Turns(std::span<const Entrant> entrants) : entrants_(entrants) {}

  /// If it throws a CaseFailure, `current` tells whose that is.
  std::vector<Outcome> run() {
    start_all();
    have_started_ = true;
    TrialRunner& first = *entrants_.front().runner;
    // A profiler replays each kernel many times, and its user wants few of them.
    const SamplingLimits limits = first.inventory().instrumented
                                      ? SamplingLimits{.fixed_samples = 1}
                                      : entrants_.front().job->limits;
    std::vector<std::vector<std::string_view>> stopped_by;
    for (int repetition = 0; repetition < first.settings().repetitions; ++repetition) {
      const auto take = [&](std::size_t index, std::int64_t count, bool is_due) {
        const bool checked = is_due || first.settings().check_every_sample;
        const bool follows_rival = index != current_;
        return runner_of(index).sample({slots_[index], count, checked, repetition, follows_rival});
      };
      stopped_by.push_back(sample_in_turns(entrants_.size(), take, limits));
    }

    std::vector<Outcome> all(entrants_.size());
    for (std::size_t index = 0; index < entrants_.size(); ++index) {
      all[index].rows = runner_of(index).finish(slots_[index]);
      for (core::Row& row : all[index].rows) {
        row.id = entrants_[index].chosen->id;
        row.stopped_by = stopped_by[row.repetition][index];
      }
    }
    return all;
  }

  std::size_t current() const { return current_; }
  bool have_started() const { return have_started_; }
  /// Whether another case had been started in the current one's runner.
  bool had_company() const { return slots_.back() > 0; }

 private:
  TrialRunner& runner_of(std::size_t index) {
    current_ = index;
    return *entrants_[index].runner;
  }

  void start_all() {
    std::map<TrialRunner*, int> started;
    for (current_ = 0; current_ < entrants_.size(); ++current_) {
      const auto [runner, job, chosen] = entrants_[current_];
      slots_.push_back(started[runner]++);
      runner->start(slots_.back(), *job, *chosen);
    }
    --current_;
  }

  std::span<const Entrant> entrants_;
  std::vector<int> slots_;
  std::size_t current_ = 0;
  bool have_started_ = false;
};

Outcome time_alone(const Entrant& entrant) { return time_in_turns({&entrant, 1}).front(); }

/// Rivals share buffers, so the case whose check failed may not be the one that did the damage. It
/// has passed alone. Now the others run alone too, and it is cleared if one of them fails.
std::vector<Outcome> find_culprit(std::span<const Entrant> entrants, std::size_t accused,
                                  Outcome accusation, const Outcome& alone) {
  std::vector<Outcome> outcomes(entrants.size());
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    outcomes[i] = i == accused ? alone : time_alone(entrants[i]);
  }
  if (std::ranges::none_of(outcomes, &Outcome::failed)) {
    accusation.message +=
        ". That was in turns with its rivals on shared buffers, and did not happen again alone";
    outcomes[accused] = std::move(accusation);
  }
  return outcomes;
}

bool starts_alone(const Entrant& entrant) try {
  entrant.runner->start(0, *entrant.job, *entrant.chosen);
  return true;
} catch (const CaseFailure& failure) {
  entrant.runner->recover(failure.outcome());
  return false;
}

/// Whether the way in which the attempt ended can be put down to the case's launch mode.
bool may_blame_launch(const Turns& turns, const Entrant& entrant, const Outcome& outcome) {
  // Rivals take memory too, so a case that lacks some is first tried without them.
  if (outcome.verdict == Verdict::out_of_memory) return !turns.had_company();
  if (!outcome.failed()) return true;
  // A graph's faults show at the start, and every time.
  return !turns.have_started() && (outcome.verdict == Verdict::wrong || !starts_alone(entrant));
}

std::vector<Outcome> time_again_as(std::span<const Entrant> entrants, std::size_t index,
                                   const Case& plainer, const Outcome& before) {
  std::vector<Entrant> again(entrants.begin(), entrants.end());
  again[index].chosen = &plainer;
  std::vector<Outcome> outcomes = time_in_turns(again);
  // The first attempt may have cost the process its GPU.
  if (before.failed() && outcomes[index].verdict == Verdict::unsupported) outcomes[index] = before;
  return outcomes;
}

}  // namespace

std::optional<Case> with_plainer_launch(Case chosen, const Outcome& outcome) {
  if (chosen.launch != Launch::automatic) return std::nullopt;
  const Launch tried = chosen.at_best;
  // Much code ends its process when a CUDA call fails, as some do in a capture.
  const bool may_be_graph =
      outcome.cause == Cause::wrong_in_graph || outcome.cause == Cause::process_died;
  if (may_be_graph && tried == Launch::graph) chosen.at_best = Launch::stream;
  const bool is_batch_unchecked =
      outcome.verdict == Verdict::unsupported && outcome.cause == Cause::later_call;
  if (is_batch_unchecked || outcome.verdict == Verdict::out_of_memory)
    chosen.at_best = Launch::single;
  return chosen.at_best != tried ? std::optional(chosen) : std::nullopt;
}

std::vector<Outcome> time_in_turns(std::span<const Entrant> entrants) {
  if (entrants.empty()) return {};
  Turns turns(entrants);
  Outcome outcome;
  try {
    return turns.run();
  } catch (const CaseFailure& failure) {
    outcome = failure.outcome();
  }
  const std::size_t index = turns.current();
  entrants[index].runner->recover(outcome);

  const std::optional<Case> plainer = with_plainer_launch(*entrants[index].chosen, outcome);
  if (plainer && may_blame_launch(turns, entrants[index], outcome)) {
    return time_again_as(entrants, index, *plainer, outcome);
  }

  // A rival may have done the damage, or taken the memory.
  const bool is_its_own =
      outcome.verdict == Verdict::timeout || outcome.verdict == Verdict::unsupported;
  if (turns.had_company() && !is_its_own) {
    Outcome alone = time_alone(entrants[index]);
    if (outcome.failed() && !alone.failed()) return find_culprit(entrants, index, outcome, alone);
    outcome = std::move(alone);
  }
  const auto place = static_cast<std::ptrdiff_t>(index);
  std::vector<Entrant> others(entrants.begin(), entrants.end());
  others.erase(others.begin() + place);
  std::vector<Outcome> outcomes = time_in_turns(others);
  outcomes.insert(outcomes.begin() + place, std::move(outcome));
  return outcomes;
}

}  // namespace warpgauge::bench
