#pragma once

#include "warpgauge/bench/job.hpp"
#include "warpgauge/internal/nvtx.hpp"

namespace warpgauge::bench {

using pipelining::NvtxRange;

/// A case's range, and inside it, one that names its parameters.
class CaseRange {
 public:
  explicit CaseRange(const core::CaseId& id)
      : case_(range_name(id)), params_(core::to_text(id.params)) {}

 private:
  NvtxRange case_;
  NvtxRange params_;
};

}  // namespace warpgauge::bench
