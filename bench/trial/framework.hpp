#pragma once

#include <functional>

#include "gpu/graph.hpp"
#include "problem/allocations.hpp"
#include "problem/array.hpp"

namespace warpgauge::bench {

/// Keeps the outputs that a variant allocated for one call.
class Returned {
 public:
  virtual ~Returned() = default;
  /// This is apart from the call because it takes time, and may not be allowed during a capture.
  virtual Arrays arrays() const = 0;
};

/// A library such as PyTorch, whose functions allocate their outputs and use its current stream.
class Framework {
 public:
  virtual ~Framework() = default;
  virtual cudaStream_t stream() const = 0;
  /// Makes the call with its new arrays taken from `allocations`.
  virtual void allocating_from(Allocations& allocations, const std::function<void()>& call) = 0;
  /// Does the work while another stream is the current one, and never the default one. Throws
  /// Unsupported if the caller has named the stream.
  virtual void on_another_stream(const std::function<void()>& work) = 0;
  /// Does the work while the current stream is not the default one, which cannot be captured. If
  /// that takes another stream, it is one that keeps in step with the default one.
  virtual void on_capturable_stream(const std::function<void()>& work) = 0;
  /// The most memory of the GPU's that the call holds at once, beyond what was held before.
  virtual std::int64_t peak_bytes(const std::function<void()>& call) = 0;
  /// Whether it has a profiler that keeps CUPTI between its uses, and none is at work now.
  virtual bool has_idle_profiler() = 0;
  /// Gives the GPU back what its allocator keeps for reuse, and returns how many bytes that was.
  virtual double release_cache() = 0;
  /// See CaptureScope.
  virtual std::shared_ptr<void> around_capture(const std::function<void()>& capture) = 0;
};

}  // namespace warpgauge::bench
