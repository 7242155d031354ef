#pragma once

#include "analysis/case.hpp"

// How much one case's time changed between two runs. docs/reference/gate.md gives the methods.
namespace warpgauge::reports {

/// A change in time, where 0.1 is 10% slower, with an interval that covers the noise.
struct Change {
  double estimate = 0;
  core::Interval interval;
};

/// For runs that were taken at different times. Both cases must have a time.
Change separate_change(const PooledCase& before, const PooledCase& after);

/// For samples that were taken in turns. Throws a UsageError if no two of them make a pair.
Change paired_change(const PooledCase& before, const PooledCase& after);

}  // namespace warpgauge::reports
