#pragma once

#include <cstdint>
#include <memory>

#include "problem/dataset.hpp"
#include "trial/paths/path.hpp"

namespace warpgauge::bench {

/// Looks at what a call left behind. Each check throws WrongResult with its diagnosis.
class Inspector {
 public:
  explicit Inspector(MemorySystem& memory) : memory_(&memory) {}

  /// Guard bands, and then every element of `outputs`. The path and the data complete `judging`.
  Accuracy check_outputs(Path& path, const Arrays& outputs, const Dataset& data, Judging judging);
  /// The copies of the inputs that the variant saw must be as they were.
  void check_inputs(const Path& path, const Dataset& data);

  /// Copies of the outputs that were checked last. The next check reuses their memory.
  const Arrays& latest() const { return latest_; }

 private:
  void check_input(std::size_t buffer, const Buffers& copy, Range elements, const Dataset& data);
  /// The gaps in an array that a variant may write are not its to write.
  void check_around_writable_parts(std::size_t buffer, const Buffers& copy, const Dataset& data);
  /// The part of an input, brought to the host if its original is there.
  Array within_reach(const Array& part, const Array& original);

  MemorySystem* memory_;
  Arrays latest_;
  std::shared_ptr<std::byte> readback_;
  std::int64_t readback_size_ = 0;
};

}  // namespace warpgauge::bench
