#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "warpgauge/core/buffers.hpp"
#include "warpgauge/core/context.hpp"
#include "warpgauge/core/params.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge {
namespace bench {
struct Array;
class Answer;
}  // namespace bench

/// The fewest bytes that a job must move.
struct Traffic {
  double read = 0;
  double written = 0;
};

/// What variants are asked to compute, at one size: the buffers that they get, and the reference.
class Problem {
 public:
  Problem();
  virtual ~Problem();

  /// The arrays that a variant finds in these inputs. By default, one for each buffer
  /// that it reads.
  virtual std::vector<bench::Array> input_arrays(const RawViews& inputs) const;
  /// If variants may write only a part of that buffer, the arrays of that part in these inputs.
  virtual std::vector<bench::Array> writable_parts(std::size_t buffer,
                                                   const RawViews& inputs) const;

  /// Runs the reference on inputs that must outlive the answer. A problem that also has a reference
  /// for the GPU uses it if it is given a `gpu`.
  virtual std::unique_ptr<bench::Answer> solve(const RawViews& inputs,
                                               const GpuTraits* gpu) const = 0;

  /// What a pipeline needs to know of it.
  BufferLayout layout() const { return {buffers, items, split_unit}; }
  /// Whether chunks of the items can be worked on apart.
  bool splits() const { return layout().splits(); }

  /// What the copy of a caller's own array keeps of its place.
  struct Home {
    std::int64_t shift = 0;                // the bytes from an aligned address to its start
    std::optional<core::Memory> memory{};  // if set, it stays there on every path
    core::Memory kept_in = core::Memory::pageable;
  };
  /// Where a dataset holds that buffer's contents.
  core::Memory kept_in(std::size_t buffer) const {
    return homes.empty() ? core::Memory::pageable : homes[buffer].kept_in;
  }

  core::Params params;
  std::vector<std::string> size_params;
  std::vector<BufferSpec> buffers;
  std::vector<Home> homes;  // one for each buffer, or none
  std::int64_t items = 0;
  std::int64_t split_unit = 1;  // a chunk holds a multiple of this many items
  bool states_traffic = false;  // If not, its traffic is taken to be all of its buffers.
  double flops = 0;
  std::string arithmetic = "f32";  // the precision of its flops
};

}  // namespace warpgauge
