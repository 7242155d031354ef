#pragma once

#include <vector>

#include "interpreter.hpp"
#include "trial/framework.hpp"

namespace warpgauge::python {

/// All the frameworks that the caller has imported, as _frameworks.py reaches them.
class ImportedFrameworks final : public bench::Framework {
 public:
  ImportedFrameworks(int device, cudaStream_t stream, bool is_stream_named);

  cudaStream_t stream() const override { return stream_; }
  void allocating_from(bench::Allocations& allocations, const std::function<void()>& call) override;
  void on_another_stream(const std::function<void()>& work) override;
  void on_capturable_stream(const std::function<void()>& work) override;
  std::int64_t peak_bytes(const std::function<void()>& call) override;
  bool has_idle_profiler() override;
  double release_cache() override;
  std::shared_ptr<void> around_capture(const std::function<void()>& capture) override;

  /// Whether a call is within `allocating_from`, and so is not timed.
  bool is_guarding() const { return is_guarding_; }

  /// Returns and clears the error of a launch that nobody checked. Each copy of the CUDA runtime
  /// keeps its own, and a framework would raise it in some later call.
  cudaError_t take_launch_error() const;
  /// Finds those copies, of which a variant may have loaded one more.
  void find_runtimes();

 private:
  void on_own_stream(bool follows_default, const std::function<void()>& work);

  int device_;
  bool is_guarding_ = false;
  cudaStream_t stream_;
  bool is_stream_named_;
  std::vector<cudaError_t (*)()> last_error_functions_;
};

void bind_allocator(nb::module_& module);

}  // namespace warpgauge::python
