#pragma once

#include <optional>

#include "analysis/runs.hpp"

namespace warpgauge::reports {

/// Where one GPU path overtakes the CPU. Each size compares the path's best variant with the
/// fastest `cpu` row of the same machine.
struct BreakEven {
  const Contest* contest = nullptr;  // at the largest size
  int sizes = 0;                     // how many were measured on both sides
  std::int64_t smallest = 0;
  std::int64_t largest = 0;
  std::optional<std::int64_t> from{};  // the GPU wins here and at every larger size
  double speed_up = 0;                 // over the CPU, at the largest size

  /// At the largest size, for a host path whose time on resident data is known.
  bool has_round_trip = false;
  std::optional<std::int64_t> calls_to_repay{};  // empty if the CPU wins even on resident data

  /// "from n=2^20", "never in this range", "at n=1000, the only size measured".
  std::string verdict() const;
  /// "at n=1000" or "not at n=1000", for the largest size.
  std::string at_one_size() const;
};

/// One for each GPU path that shares a size with the `cpu` path.
std::vector<BreakEven> break_evens(const SizeSweep& sweep);

}  // namespace warpgauge::reports
