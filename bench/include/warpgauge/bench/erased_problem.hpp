#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "warpgauge/bench/formats/column.hpp"
#include "warpgauge/bench/parameters.hpp"
#include "warpgauge/bench/random.hpp"
#include "warpgauge/core/buffers.hpp"
#include "warpgauge/core/context.hpp"
#include "warpgauge/core/params.hpp"
#include "warpgauge/core/shape.hpp"
#include "warpgauge/reference/checker.hpp"

namespace warpgauge {

struct InputFile;  // in problem.hpp

/// A buffer's elements, as a Checker takes them.
inline Checker::Elements elements_of(const BufferSpec& buffer, RawView view) {
  return {view.data, view.size, buffer.element};
}

/// The fewest bytes that a job must move.
struct Traffic {
  double read = 0;
  double written = 0;
};

/// A workload with its parameters fixed and its types erased. Each virtual function calls the
/// workload's hook of that name, on host memory.
class Problem {
 public:
  Problem();
  virtual ~Problem();

  /// Points to the workload's Params.
  virtual const void* typed_params() const = 0;
  virtual void generate(const RawViews& views, Random& random) const = 0;
  virtual void fill_from_file(const RawViews& views) const = 0;
  virtual void reference(const RawViews& views) const = 0;
  /// Whatever `check` needs beyond the reference's outputs, worked out once for each input.
  virtual std::any expect(const RawViews& want) const = 0;
  virtual void check(const RawViews& got, const RawViews& want, const std::any& expected,
                     Checker& checker) const = 0;
  virtual formats::Table answer(const RawViews& views) const = 0;

  /// Fills the inputs from the file or folder, and from `random` those that it lacks.
  virtual void read_input(const RawViews& views, Random& random) const;
  /// The reference with double or float as its `Real`. One that has no `Real` ignores `in_double`.
  virtual void reference_in(bool in_double, const RawViews& views) const;
  /// The same for the workload's `gpu_reference`, on device memory.
  virtual void gpu_reference_in(bool in_double, const RawViews& views,
                                Context<Device>& context) const;

  /// Whether the CPU reference can be expected to answer at once.
  bool is_small() const;
  /// Whether chunks of the items can be worked on apart.
  bool splits() const { return layout().splits(); }
  /// What a pipeline needs to know of it.
  BufferLayout layout() const { return {buffers, items, split_unit}; }

  core::Params params;
  std::vector<std::string> size_params;
  std::vector<BufferSpec> buffers;
  std::int64_t items = 0;
  std::int64_t split_unit = 1;  // a chunk holds a multiple of this many items
  double flops = 0;
  std::optional<Traffic> traffic;  // if unset, the inputs and the valid part of the outputs
  bool from_file = false;
  bool outputs_are_moved = false;  // as its InputFile said
  std::vector<std::string> notes;
  std::string arithmetic = "f32";  // the precision of its flops
  bool derives_tolerance = false;  // the reference has a `Real`, and there is no `check`
  bool has_gpu_reference = false;
  std::size_t type_position = 0;  // among the element types of a ForTypes workload
  /// For each input that the folder lacks, what was wanted. They are generated.
  std::vector<std::string> missing_inputs;

 protected:
  /// Stores what the user gave in the declared members.
  void assign(const Parameters& declared, const ParamTexts& given) const;
  /// Fills `params` and `size_params`.
  void record(const Parameters& declared);
  /// Refuses declarations that contradict each other.
  void check_buffers() const;
};

}  // namespace warpgauge
