#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "problem/buffers.hpp"

namespace warpgauge::bench {

/// The bytes that one copy of these buffers takes.
std::int64_t copy_bytes(const Problem& problem, const Buffers& caller);

/// Further copies of the caller's device buffers, so that each call of a batch can have its own.
/// All calls share a buffer that is on the host.
class BufferCopies {
 public:
  BufferCopies(MemorySystem& memory, const Problem& problem, const Buffers& caller, int count);

  int count() const { return count_; }
  /// They are aligned as the caller's are.
  RawViews views(int copy) const;
  /// What keeps the memory of that buffer alive, in all its copies.
  std::shared_ptr<std::byte> owner_of(std::size_t buffer) const;
  /// Gives the first `copies` the caller's contents, in the buffers that a call reads.
  void fill(int copies) const;

 private:
  const Problem& problem_;
  const Buffers& caller_;
  int count_;
  std::map<std::size_t, GuardedBuffer> blocks_;  // For each buffer, all its copies lie in one.
};

}  // namespace warpgauge::bench
