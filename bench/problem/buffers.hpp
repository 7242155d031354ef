#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "gpu/guarded_buffer.hpp"
#include "problem/array.hpp"
#include "warpgauge/core/arena.hpp"
#include "warpgauge/detail/problem.hpp"

namespace warpgauge::bench {

/// The engine's own guarded copies of a problem's buffers. They are in one kind of memory, except
/// for those that have a home.
class Buffers {
 public:
  /// With an `offset`, buffer i starts (offset + i) % 4 of its elements' alignments late. `sizes`
  /// count elements, and by default are the buffers' full lengths.
  Buffers(MemorySystem& system, Memory memory, const Problem& problem, int offset = 0,
          const std::vector<std::int64_t>& sizes = {});

  Memory memory() const { return memory_; }
  const RawViews& views() const { return views_; }
  const GuardedBuffer& operator[](std::size_t index) const { return buffers_[index]; }
  /// Those that a variant writes.
  Arrays outputs() const;
  double seconds_to_allocate() const { return seconds_to_allocate_; }

  /// Copies in the inputs, and keeps the starting values of those that a variant may change.
  void load(const RawViews& inputs);
  /// Puts those starting values back.
  void restore() const;
  /// Whether there is nothing to put back.
  bool hold_starting_values() const;
  void poison_outputs(unsigned char value) const;
  /// Both of the above, queued on a stream. For device memory.
  void queue_reset(unsigned char poison, cudaStream_t stream) const;
  /// Queues a copy of the inputs of other buffers of the same problem.
  void queue_inputs_from(const Buffers& other, cudaStream_t stream) const;

  void list_guarded(std::vector<Guarded>& list) const;

 private:
  /// Where `load` puts that buffer's contents.
  std::byte* loaded(std::size_t index) const;
  void queue_restore(cudaStream_t stream) const;

  MemorySystem* system_;
  Memory memory_;
  const Problem* problem_;
  std::vector<GuardedBuffer> buffers_;
  RawViews views_;
  std::vector<std::shared_ptr<std::byte>> pristine_;  // those starting values, once loaded
  double seconds_to_allocate_ = 0;
};

/// An arena whose blocks are guarded and poisoned like any other buffer.
class Scratch {
 public:
  Scratch(MemorySystem& system, Memory memory);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  Arena& arena() { return arena_; }
  /// Also applies to the blocks that the arena adds later.
  void poison(unsigned char value);
  void list_guarded(std::vector<Guarded>& list) const;

 private:
  std::deque<GuardedBuffer> blocks_;
  unsigned char poison_ = 0xff;
  Arena arena_;
};

}  // namespace warpgauge::bench
