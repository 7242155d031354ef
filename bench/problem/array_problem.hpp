#pragma once

#include <functional>
#include <optional>

#include "problem/allowance.hpp"
#include "problem/buffers.hpp"
#include "problem/nearby.hpp"

namespace warpgauge::bench {

/// The engine's copy of one of the caller's arrays.
struct ArgumentCopy {
  Array array;
  std::size_t buffer = 0;          // Arrays that overlap in the caller's memory share one.
  std::span<std::byte> storage{};  // all of that buffer
};
using ArgumentCopies = std::vector<ArgumentCopy>;

/// A caller's arrays, and what should be computed from them.
struct ArrayTask {
  Arrays inputs;  // at least one; they are only read
  std::function<Arrays(const ArgumentCopies&, Precision)> reference;
  std::vector<Allowance> allowances{Allowance{}};  // one for all outputs, or one for each
  /// If set, it takes the place of those. It returns what it has against a variant's outputs.
  std::function<std::optional<std::string>(const Arrays& got, const Arrays& want,
                                           const ArgumentCopies&)>
      check{};
  std::optional<double> bytes{};  // by default, those of the inputs and outputs
  double flops = 0;
  std::string arithmetic{};  // by default, the first floating-point input's type
};

/// What names its cases. This needs no GPU, which an earlier fault may have left unusable.
core::Params params_of(const ArrayTask& task);

/// A problem whose buffers mirror a caller's arrays, with their strides, overlaps and alignment. It
/// has no buffers for outputs, which its variants and its reference allocate and return.
class ArrayProblem final : public Problem {
 public:
  ArrayProblem(MemorySystem& memory, ArrayTask task);

  const ArrayTask& task() const { return task_; }
  std::size_t buffer_of(std::size_t input) const { return buffer_of_[input]; }
  /// What the caller's arrays hold now.
  Contents callers_inputs() const;
  /// The caller's arrays as they lie in these buffers. Each keeps its memory alive.
  ArgumentCopies arguments_in(const Buffers& copies) const;
  /// The same in new buffers, which hold these inputs.
  ArgumentCopies arguments_for(const RawViews& inputs) const;
  /// Dense copies of what the reference returned, on the GPU if they can be judged there.
  Arrays kept(const Arrays& returned) const;
  /// Runs the reference on copies of its own, and keeps its outputs.
  ReferenceIn reference() const;

  Arrays input_arrays(const RawViews& inputs) const override;
  std::unique_ptr<Answer> solve(const RawViews& inputs, const GpuTraits* gpu) const override;

 private:
  /// A stretch of the caller's memory that becomes one buffer.
  struct Source {
    std::span<std::byte> bytes;
    std::vector<std::size_t> inputs;  // the positions of the arrays in it
  };

  void find_sources();
  void add_buffer(const Source& source);
  /// The array at that position, in a copy of its source.
  Array placed(std::size_t input, const RawViews& views) const;

  MemorySystem* memory_;
  ArrayTask task_;
  std::vector<Source> sources_;         // one for each buffer
  std::vector<std::size_t> buffer_of_;  // for each input
};

}  // namespace warpgauge::bench
