#pragma once

#include <optional>

#include "gpu/ceilings.hpp"
#include "gpu/gpu_timer.hpp"
#include "gpu/link_meter.hpp"
#include "gpu/memory_system.hpp"
#include "warpgauge/bench/job.hpp"

namespace warpgauge::bench {

/// What a worker keeps from one job to the next: the GPU, its instruments and its ceilings.
class Session {
 public:
  /// `caches` only goes into the description of the machine.
  explicit Session(Settings settings, std::vector<core::CpuCache> caches = {});

  const Settings& settings() const { return settings_; }
  const Inventory& inventory() const { return inventory_; }
  MemorySystem& memory() { return memory_; }

  /// Each throws MachineError if there is no GPU.
  const GpuTraits& gpu() const;
  GpuTimer& timer();

  /// A profiler or sanitizer is attached, so times mean nothing.
  bool instrumented() const { return memory_.instrumented(); }
  double peak_clock_hertz() const { return timer_ ? timer_->peak_clock_hertz() : 0; }
  /// Whether code that was compiled for these architectures is this GPU's own.
  bool is_native(const std::vector<int>& architectures) const;

  /// The machine with its ceilings, which are measured on the first call.
  const core::Machine& calibrated();
  /// The part of that which says what the events around a call cost.
  void calibrate_events();
  /// Measures the ceiling of one more precision, such as "f16", unless that has been done.
  void calibrate_arithmetic(std::string_view precision);
  /// Brings the link's ceilings up to date: before a case, and between its samples.
  void follow_link(double case_bytes);
  /// See GpuTimer. With no GPU it does nothing.
  void await_quiet_memory();

 private:
  void start_gpu(int driver);

  Settings settings_;
  MemorySystem memory_;
  Inventory inventory_;
  GpuTraits gpu_;
  int compute_capability_ = 0;  // such as 900
  std::optional<GpuTimer> timer_;
  bool is_calibrated_ = false;
  std::optional<LinkMeter> link_meter_;
};

}  // namespace warpgauge::bench
