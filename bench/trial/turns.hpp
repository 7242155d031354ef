#pragma once

#include <optional>
#include <span>
#include <vector>

#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {

/// A few samples of one of the cases that have been started.
struct Turn {
  int slot = 0;  // the cases count from 0, in the order in which they were started
  std::int64_t samples = 1;
  bool checked = false;
  int repetition = 0;
  bool follows_rival = false;
};

/// Where trials run: in a worker, or in this process. Timing has three steps, so that several cases
/// can take turns. When a case goes wrong, the step throws CaseFailure, and all are dropped.
class TrialRunner {
 public:
  virtual ~TrialRunner() = default;
  virtual const Settings& settings() const = 0;
  virtual const Inventory& inventory() = 0;

  /// Slot 0 starts a new group.
  virtual void start(int slot, const Job& job, const Case& chosen) = 0;
  /// Returns the seconds of each sample.
  virtual std::vector<double> sample(const Turn& turn) = 0;
  /// Returns a row for each repetition.
  virtual std::vector<core::Row> finish(int slot) = 0;
  /// Gets ready for more cases after one that ended like this.
  virtual void recover(const Outcome& outcome) = 0;
};

/// A case, with the runner that runs it.
struct Entrant {
  TrialRunner* runner;
  const Job* job;
  const Case* chosen;
};

/// The case with a plainer launch mode, if one that nobody asked for may be why it ended like this.
std::optional<Case> with_plainer_launch(Case chosen, const Outcome& outcome);

/// Times the cases in turns, so that drift hits all alike, and returns an outcome for each. Those
/// that have one runner must have one job and one path. The first one's settings and limits apply
/// to all. When a case fails, the others start again without it.
std::vector<Outcome> time_in_turns(std::span<const Entrant> entrants);

}  // namespace warpgauge::bench
