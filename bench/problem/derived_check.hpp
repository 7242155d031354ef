#pragma once

#include <functional>
#include <vector>

#include "problem/host_copies.hpp"

namespace warpgauge::bench {

/// Gives each floating-point output a tolerance from the error that the reference makes in float.
/// Other outputs must be exact.
class DerivedCheck {
 public:
  /// Returns a view for each of the buffers.
  using Reference = std::function<HostCopies(const RawViews& inputs, bool in_double)>;

  /// `buffers` are the problem's, and then any outputs that its variants allocate. `answer` is the
  /// reference's in double. The memory behind it and `inputs` must outlive the check.
  DerivedCheck(const Problem& problem, std::vector<BufferSpec> buffers, Reference reference,
               RawViews inputs, RawViews answer);

  void check(const RawViews& got, Checker& checker);
  /// The largest absolute tolerance among the outputs.
  double absolute_tolerance() const;

 private:
  void widen(const RawViews& inputs, const RawViews& precise);
  void sample_nearby_inputs();

  const Problem* problem_;
  std::vector<BufferSpec> buffers_;
  Reference reference_;
  RawViews inputs_;
  RawViews answer_;
  std::vector<Tolerance> tolerances_;  // one for each buffer
  bool has_sampled_nearby_ = false;
};

/// Holds each floating-point output to its tolerance, and each other one to the same bits.
void compare_outputs(std::span<const BufferSpec> buffers, const RawViews& got, const RawViews& want,
                     std::span<const Tolerance> tolerances, Checker& checker);

}  // namespace warpgauge::bench
