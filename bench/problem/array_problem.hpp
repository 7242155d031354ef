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
  Role role = Role::input;
};
using ArgumentCopies = std::vector<ArgumentCopy>;

/// A caller's arrays, and what should be computed from them.
struct ArrayTask {
  Arrays arguments;         // at least one; they are only read
  std::vector<Role> roles;  // of their copies
  /// Its outputs are what it returns, and then the arguments that are written.
  std::function<Arrays(const ArgumentCopies&, Precision)> reference;
  std::vector<Allowance> allowances{Allowance{}};  // one for all outputs, or one for each
  /// If set, it takes the place of those. It returns what it has against a variant's outputs.
  std::function<std::optional<std::string>(const Arrays& got, const Arrays& want,
                                           const ArgumentCopies&)>
      check{};
  std::optional<double> bytes{};  // by default, those of the inputs and outputs
  double flops = 0;
  std::string arithmetic{};  // by default, the first floating-point input's type

  /// If set, variants get every array there. Otherwise each stays in its kind of memory.
  std::optional<Memory> variants_memory{};
  Memory reference_memory = Memory::device;  // for the arrays that need not stay where they are
  bool has_one_precision = false;            // The reference is compiled code.

  /// The arguments whose contents matter.
  Arrays inputs() const;
  bool is_on_gpu() const;
};

/// What names its cases. This needs no GPU, which an earlier fault may have left unusable.
core::Params params_of(const ArrayTask& task);

/// A problem whose buffers mirror a caller's arrays, with their strides, overlaps and alignment.
/// Its variants and its reference may also allocate outputs, and return them.
class ArrayProblem final : public Problem {
 public:
  ArrayProblem(MemorySystem& memory, ArrayTask task);

  const ArrayTask& task() const { return task_; }
  std::size_t buffer_of(std::size_t argument) const { return buffer_of_[argument]; }
  /// Whether that array is all of its buffer.
  bool fills_its_buffer(std::size_t argument) const;

  /// What the caller's arrays hold now.
  Contents callers_inputs() const;
  /// The caller's arrays as they lie in these buffers. Each keeps its memory alive.
  ArgumentCopies arguments_in(const Buffers& copies) const;
  /// New buffers that hold these inputs, and zeros for the outputs.
  Buffers buffers_for_reference(const RawViews& inputs) const;
  /// The caller's arrays in such buffers.
  ArgumentCopies arguments_for(const RawViews& inputs) const;
  /// The array at that position, in the contents of a dataset.
  Array placed(std::size_t argument, const RawViews& inputs) const;

  /// What the reference returns as it is given. If it writes outside an array, that is a
  /// UsageError.
  Arrays run_reference(const Buffers& copies) const;

  /// Dense copies of what the reference returned, on the GPU if they can be judged there.
  Arrays kept(const Arrays& returned) const;
  /// Runs the reference on copies of its own, and keeps its outputs.
  ReferenceIn reference() const;

  Arrays input_arrays(const RawViews& inputs) const override;
  Arrays writable_parts(std::size_t buffer, const RawViews& inputs) const override;
  std::unique_ptr<Answer> solve(const RawViews& inputs, const GpuTraits* gpu) const override;

 private:
  /// A stretch of the caller's memory that becomes one buffer.
  struct Source {
    std::span<std::byte> bytes;
    std::vector<std::size_t> arguments;  // the positions of the arrays in it
  };

  void find_sources();
  void add_buffer(const Source& source);
  Role role_of(const Source& source) const;

  MemorySystem* memory_;
  ArrayTask task_;
  std::vector<Source> sources_;         // one for each buffer
  std::vector<std::size_t> buffer_of_;  // for each argument
};

}  // namespace warpgauge::bench
