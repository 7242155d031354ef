#include "gpu/warm_up.hpp"

#include <cmath>
#include <ranges>
#include <vector>

#include "gpu/stopwatch.hpp"

namespace warpgauge::bench {

bool is_warm(std::span<const ClockReading> readings, double peak_hertz) {
  constexpr double tolerance = 0.02;
  constexpr double longest_seconds = 0.5;  // A card that is too hot never settles.
  if (readings.empty()) return false;
  const ClockReading& now = readings.back();
  if (now.hertz == 0) return readings.size() >= 5 || now.elapsed_seconds >= 0.005;
  if (now.elapsed_seconds >= longest_seconds) return true;

  const double steady_seconds = now.hertz >= (1 - tolerance) * peak_hertz ? 0.002 : 0.05;
  for (const ClockReading& earlier : std::views::reverse(readings)) {
    if (std::abs(earlier.hertz - now.hertz) > tolerance * now.hertz) return false;
    if (now.elapsed_seconds - earlier.elapsed_seconds >= steady_seconds) return true;
  }
  return false;
}

void warm_up(const std::function<Sample()>& take, double peak_hertz) {
  const Stopwatch watch;
  std::vector<ClockReading> readings;
  while (!is_warm(readings, peak_hertz)) {
    const double hertz = take().clock_hertz;
    readings.push_back({watch.seconds(), hertz});
  }
}

}  // namespace warpgauge::bench
