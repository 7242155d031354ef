#include "analysis/change.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/moments.hpp"
#include "text.hpp"
#include "warpgauge/core/error.hpp"

namespace warpgauge::reports {
namespace {

double calls_per_sample(const PooledCase& entry) {
  return static_cast<double>(std::max<std::int64_t>(entry.row().calls_per_sample, 1));
}

/// How far a median moves between runs without its samples showing it. A single launch moves by a
/// timer step or two, or by the microseconds that launches and waits add up to. A batch pays those
/// once for all its calls, unless the host sets its pace.
double drift_seconds(const PooledCase& entry) {
  constexpr double most = 6e-6;
  const double single = std::clamp(0.25 * entry.median, 2e-6, most);
  const bool is_batch = core::launch_of(entry.row()) != "single";
  if (!is_batch || entry.has_flag("host-bound")) return single;
  return std::min(single, std::max(most / calls_per_sample(entry), 0.01 * entry.median));
}

/// How far apart a single call and a batch are, where `auto` is about to change from one to the
/// other.
double between_modes(const PooledCase& before, const PooledCase& after) {
  const bool has_changed =
      before.has_flag("includes-events") != after.has_flag("includes-events") &&
      core::launch_of(before.row()) != core::launch_of(after.row());
  return has_changed ? 6e-6 + 0.05 * before.median : 0;
}

/// An estimate of log(new time / old time), and the variance of that estimate.
struct LogRatio {
  double value = 0;
  double variance = 0;
};

/// Pairs share their drift, so it cancels in their ratios.
std::vector<double> log_ratios(const core::Row& before, const core::Row& after) {
  const std::size_t pairs = std::min(before.samples_seconds.size(), after.samples_seconds.size());
  std::vector<double> ratios;
  for (std::size_t i = 0; i < pairs; ++i) {
    const double ratio = std::log(after.samples_seconds[i] / before.samples_seconds[i]);
    if (std::isfinite(ratio)) ratios.push_back(ratio);
  }
  return ratios;
}

/// The mean without the lowest and the highest fifth. It ignores outliers as a median does, but it
/// does not jump by whole timer steps. Its variance comes from the values clamped to that range.
LogRatio trimmed_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t cut = values.size() / 5;
  const std::vector<double> kept(values.begin() + cut, values.end() - cut);
  for (double& value : values) value = std::clamp(value, kept.front(), kept.back());
  const auto count = static_cast<double>(values.size());
  const auto kept_count = static_cast<double>(kept.size());
  return {mean(kept), std::pow(standard_deviation(values) / kept_count, 2) * count};
}

/// The two-sided 95% points of Student's t, for 2 to 6 repetitions.
constexpr std::array student_t{12.71, 4.30, 3.18, 2.78, 2.57};

// A fresh process with fresh buffers shifts all of its samples alike, and one or two repetitions
// cannot measure by how much. So repetitions are taken to differ by at least this share.
constexpr double least_shift = 0.005;
constexpr double timer_step_seconds = 32e-9;
// This is wider than a normal distribution's 1.96, because the deviation is partly assumed.
constexpr double deviations = 2.5;

}  // namespace

Change separate_change(const PooledCase& before, const PooledCase& after) {
  const auto width = [](const core::Interval& interval) { return interval.high - interval.low; };
  const double sampling = std::hypot(width(before.interval), width(after.interval)) / 2;
  // The samples of one run share its clocks, so their scatter counts however many there are.
  const double scatter = std::max(width(before.quartiles), width(after.quartiles));
  const double noise =
      (std::hypot(sampling, scatter, drift_seconds(before)) + between_modes(before, after)) /
      before.median;
  const double change = after.median / before.median - 1;
  return {change, {std::max(change - noise, -1.0), change + noise}};
}

Change paired_change(const PooledCase& before, const PooledCase& after) {
  std::vector<double> estimates;
  std::vector<double> variances;
  for (std::size_t i = 0; i < std::min(before.rows.size(), after.rows.size()); ++i) {
    const std::vector<double> ratios = log_ratios(*before.rows[i], *after.rows[i]);
    if (ratios.empty()) continue;
    const auto [value, variance] = trimmed_mean(ratios);
    estimates.push_back(value);
    variances.push_back(variance);
  }
  if (estimates.empty()) {
    throw UsageError(printable("the runs have no paired samples of " + before.id->name()));
  }

  // Two times that are each rounded to a step differ by an error of step / sqrt(6).
  const double step = timer_step_seconds / (before.median * calls_per_sample(before));
  const double expected = std::hypot(std::sqrt(mean(variances)), least_shift, step / std::sqrt(6));
  const double observed = standard_deviation(estimates);
  double half_width = deviations * std::max(expected, observed);
  // Where the repetitions disprove what was expected, only their own few values are left to trust.
  if (observed > deviations * expected && estimates.size() - 2 < student_t.size()) {
    half_width = student_t[estimates.size() - 2] * observed;
  }
  half_width /= std::sqrt(static_cast<double>(estimates.size()));
  const double centre = mean(estimates);
  return {std::expm1(centre), {std::expm1(centre - half_width), std::expm1(centre + half_width)}};
}

}  // namespace warpgauge::reports
