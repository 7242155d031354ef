#include "trial/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numeric>
#include <random>

#include "gpu/stopwatch.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::bench {
namespace {

constexpr double precision = 0.005;
constexpr std::int64_t fewest_samples = 2;
constexpr std::int64_t fewest_for_precision = 14;

bool median_is_known(std::span<const double> samples) {
  const double median = core::median(samples);
  const auto [low, high] = core::median_interval(samples);
  return std::max(median - low, high - median) <= precision * median;
}

/// The numbers of the samples to check, the last first: one in each of a few ranges that grow, so
/// that short and long runs alike have some. No seed is fixed, or a variant could rely on them.
std::vector<std::int64_t> draw_spot_checks() {
  std::random_device source;
  const auto between = [&](std::int64_t first, std::int64_t last) {
    return std::uniform_int_distribution(first, last)(source);
  };
  return {between(32, 255), between(8, 31), between(0, 7)};
}

/// One case's samples so far, and the wall-clock time that they took.
struct Tally {
  std::vector<double> samples;
  double elapsed = 0;
  std::vector<std::int64_t> spot_checks = draw_spot_checks();
  double checking = 0;  // the seconds of those, of which `elapsed` holds only the samples

  /// How many samples come before the next spot check. Checks that are slow end at the time cap.
  std::int64_t until_spot_check(const SamplingLimits& limits) const {
    if (spot_checks.empty() || checking >= limits.cap_seconds) return INT64_MAX;
    return spot_checks.back() - std::ssize(samples);
  }

  Decision decide(const SamplingLimits& limits) const {
    return bench::decide(samples, elapsed, limits);
  }

  /// How many samples it takes now, given that some case needs more.
  std::int64_t next_turn(const SamplingLimits& limits, double turn_seconds) const {
    const Decision next = decide(limits);
    std::int64_t most = next.more;
    if (next.stopped_by == "precision" && elapsed < limits.cap_seconds) {
      most = limits.cap_samples - 1 - std::ssize(samples);
    }
    if (most <= 0) return 0;
    const double per_second = static_cast<double>(samples.size()) / std::max(elapsed, 1e-9);
    return std::clamp<std::int64_t>(std::llround(turn_seconds * per_second), 1, most);
  }

  void take_turn(std::int64_t count,
                 const std::function<std::vector<double>(std::int64_t, bool)>& take,
                 const SamplingLimits& limits, const std::function<double()>& now) {
    while (count > 0) {
      const std::int64_t unchecked = std::min(count, until_spot_check(limits));
      const bool checked = unchecked == 0;
      const double start = now();
      const std::vector<double> more = take(checked ? 1 : unchecked, checked);
      const double seconds = now() - start;
      if (checked) {
        spot_checks.pop_back();
        checking += seconds;
      }
      elapsed += checked ? more.front() : seconds;
      samples.insert(samples.end(), more.begin(), more.end());
      count -= std::ssize(more);
    }
  }
};

}  // namespace

Decision decide(std::span<const double> samples, double elapsed, const SamplingLimits& limits) {
  const std::int64_t taken = std::ssize(samples);
  if (limits.fixed_samples > 0) {
    const std::int64_t more = limits.fixed_samples - 1 - taken;
    return more > 0 ? Decision{more} : Decision{0, "fixed-count"};
  }
  if (taken < fewest_samples) return {fewest_samples - taken};

  const bool long_enough = elapsed >= limits.min_seconds;
  if (long_enough) {
    if (taken >= fewest_for_precision && median_is_known(samples)) return {0, "precision"};
    if (elapsed >= limits.cap_seconds) return {0, "time-cap"};
    if (taken + 1 >= limits.cap_samples) return {0, "sample-cap"};
  }
  // Batches grow by half, so that judging them stays cheap, but never far past a cap.
  std::int64_t more = std::max(fewest_for_precision - taken, taken / 2);
  if (long_enough) more = std::min(more, limits.cap_samples - 1 - taken);
  const double seconds_left = (long_enough ? limits.cap_seconds : limits.min_seconds) - elapsed;
  const double samples_left = seconds_left * static_cast<double>(taken) / std::max(elapsed, 1e-9);
  return {static_cast<std::int64_t>(std::clamp(samples_left, 1.0, static_cast<double>(more)))};
}

double wall_clock() {
  static const Stopwatch since_first_call;
  return since_first_call.seconds();
}

double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

std::vector<std::string_view> sample_in_turns(std::size_t cases, const TakeSamples& take,
                                              const SamplingLimits& limits,
                                              const std::function<double()>& now) {
  // Even a case that is alone has turns, because the link is measured between them.
  const double turn_seconds = cases > 1 ? 0.001 : 0.01;
  std::vector<Tally> tallies(cases);
  std::vector<std::size_t> order(cases);
  std::iota(order.begin(), order.end(), 0);
  const auto wants_more = [&](const Tally& tally) { return tally.decide(limits).more > 0; };
  while (std::ranges::any_of(tallies, wants_more)) {
    for (const std::size_t index : order) {
      Tally& tally = tallies[index];
      tally.take_turn(tally.next_turn(limits, turn_seconds), std::bind_front(take, index), limits,
                      now);
    }
    // Going back and forth cancels a steady drift, and any gain from following another case.
    std::ranges::reverse(order);
  }
  std::vector<std::string_view> stopped_by(cases);
  for (const std::size_t index : order) {
    take(index, 1, true);
    stopped_by[index] = tallies[index].decide(limits).stopped_by;
  }
  return stopped_by;
}

}  // namespace warpgauge::bench
