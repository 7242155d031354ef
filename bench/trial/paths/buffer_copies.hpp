#pragma once

#include <cstdint>
#include <vector>

#include "problem/buffers.hpp"

namespace warpgauge::bench {

/// The bytes that one copy of the problem's buffers takes.
std::int64_t copy_bytes(const Problem& problem);

/// Further copies of the caller's device buffers, so that each call of a batch can have its own.
class BufferCopies {
 public:
  BufferCopies(MemorySystem& memory, const Problem& problem, const Buffers& caller, int count);

  int count() const { return count_; }
  /// They are aligned as the caller's are.
  RawViews views(int copy) const;
  /// Gives the first `copies` the caller's contents, in the buffers of that role.
  void fill(Role role, int copies) const;

 private:
  const Problem& problem_;
  const Buffers& caller_;
  int count_;
  std::vector<GuardedBuffer> blocks_;  // For each buffer, all its copies lie in one.
};

}  // namespace warpgauge::bench
