#pragma once

#include "warpgauge/bench/job.hpp"
#include "warpgauge/internal/nvtx.hpp"

namespace warpgauge::bench {

using pipelining::NvtxRange;

/// A case's range, and inside it, one that names its parameters and its tuning.
class CaseRange {
 public:
  explicit CaseRange(const core::CaseId& id) : case_(range_name(id)), params_(settings_of(id)) {}

  /// The inner range's name, which tells apart the cases that share the outer one.
  static std::string settings_of(const core::CaseId& id) {
    core::Params settings = id.params;
    settings.insert(settings.end(), id.tuning.begin(), id.tuning.end());
    return settings.empty() ? "no parameters" : core::to_text(settings);
  }

 private:
  NvtxRange case_;
  NvtxRange params_;
};

}  // namespace warpgauge::bench
