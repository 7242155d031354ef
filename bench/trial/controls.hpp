#pragma once

#include <functional>

#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {

/// Runs one case to its outcome.
using RunCase = std::function<Outcome(const Job&, const Case&)>;

/// Whether a case under this stress begins with plain calls, which are then its own control.
inline bool starts_plainly(Stress stress) {
  return stress == Stress::graph || stress == Stress::races;
}

/// Runs a failed case again, with one condition changed at a time. Returns the condition without
/// which it passes, or Cause::none. If its size was the stress, `small` has parameters without it.
Cause find_condition(const RunCase& run, const CaseResult& failing, const ParamTexts& small = {});

}  // namespace warpgauge::bench
