#pragma once

#include <string>

namespace warpgauge::pipelining {

/// A range in the NVTX domain `warpgauge`, for as long as this object lives.
class NvtxRange {
 public:
  explicit NvtxRange(const std::string& name);
  ~NvtxRange();
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;

  /// The name of this thread's outermost range, which the threads that it starts should open too.
  static std::string outermost();
};

}  // namespace warpgauge::pipelining
