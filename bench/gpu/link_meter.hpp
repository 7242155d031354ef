#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/stopwatch.hpp"
#include "warpgauge/core/results.hpp"
#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::bench {

/// Sets the h2d, d2h and duplex rates to their medians over the readings.
void set_link_medians(core::Ceilings& ceilings, const std::vector<core::Ceilings>& readings);

/// Follows the link's speed. That drifts, and on some hosts it is a tenth higher just after the CPU
/// has been busy, so only readings from among a case's samples can be held against them.
class LinkMeter {
 public:
  LinkMeter();

  /// Takes one more reading unless it did so just now, or all anew if the latest is stale.
  void follow(double case_bytes);
  /// The latest seven.
  const std::vector<core::Ceilings>& readings() const { return readings_; }

 private:
  void read(std::size_t times);
  double rate(std::int64_t up, std::int64_t down) const;

  std::int64_t bytes_;
  std::shared_ptr<std::byte> host_;
  std::shared_ptr<std::byte> device_;
  Stream up_;
  Stream down_;
  std::vector<core::Ceilings> readings_;
  Stopwatch since_reading_;
};

}  // namespace warpgauge::bench
