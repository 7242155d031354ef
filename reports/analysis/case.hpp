#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "warpgauge/core/figures.hpp"
#include "warpgauge/core/results.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::reports {

/// One case on one machine, with its repetitions pooled.
struct PooledCase {
  const core::CaseId* id = nullptr;
  int machine = 0;
  std::vector<const core::Row*> rows{};  // empty if it failed
  const core::Failure* failure = nullptr;
  int multiprocessors = 0;  // of its GPU; zero if unknown

  std::size_t samples = 0;
  std::int64_t checked_runs = 0;
  double median = 0;  // zero if it has no time
  double spread = 0;
  core::Interval quartiles{};
  core::Interval interval{};  // 95% for the median, widened to hold each repetition's
  core::Figures figures{};
  std::vector<std::string> flags{};
  bool reproducible = true;
  double error_share = 0;
  std::size_t setting_rank = 0;          // with --tune, how many settings of its variant are faster
  const PooledCase* baseline = nullptr;  // null if the baseline variant has no time here

  bool timed() const { return median > 0; }
  /// The first repetition, or a blank row if the case failed.
  const core::Row& row() const;
  double speed_up() const { return timed() && baseline ? baseline->median / median : 0; }
  bool has_flag(std::string_view flag) const;
  bool is_bound_by_arithmetic() const;
  /// Whether a cache may have done work that the limit expects of memory.
  bool is_flattered() const;
  /// "tuned", or with --tune "tuned block=256".
  std::string label() const;
  /// "ok", "ok, throttled" or "WRONG".
  std::string verdict() const;
};

/// Every case of the results, in their order, without baselines.
std::vector<PooledCase> pool_cases(const core::Results& results);

/// A blank machine if the results have none with this index.
const core::Machine& machine_of(const core::Results& results, int index);

/// How many times as fast as `rival` the case may be, from the ends of both medians' intervals.
/// All zero if either has only one sample.
core::Interval speed_up_interval(const PooledCase& entry, const PooledCase& rival);

/// Whether two cases are known to have read different data from their input files.
bool have_different_input(const PooledCase& a, const PooledCase& b);

/// Whether the samples cannot tell two times apart.
bool within_noise(const PooledCase& a, const PooledCase& b);

}  // namespace warpgauge::reports
