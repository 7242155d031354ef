#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "warpgauge/core/results.hpp"

namespace warpgauge::bench {

/// A kernel or a copy, with its times in CUPTI's ticks.
struct Activity {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint32_t stream = 0;
  core::KernelRecord record{};
};

/// The records in the order in which they started, with their ticks as `seconds`. A dependent
/// launch starts early and mostly waits, so its time counts from the end of its stream's last one.
std::vector<core::KernelRecord> timed_in_order(std::vector<Activity> activities);

/// CUPTI's activity records, for as long as this object lives. Launches cost the host more
/// meanwhile, so nothing may be timed.
class ActivityRecorder {
 public:
  /// Null if CUPTI is missing, or a profiler has it. A profiler may keep it after it has finished,
  /// and `profiler_is_idle` vouches for that.
  static std::unique_ptr<ActivityRecorder> start(bool profiler_is_idle);

  virtual ~ActivityRecorder() = default;

  /// Waits for the GPU, and returns each launch and copy since the last time, in the order in which
  /// they started. A kernel has its symbol for a name, and no occupancy yet.
  virtual std::vector<core::KernelRecord> take() = 0;
};

}  // namespace warpgauge::bench
