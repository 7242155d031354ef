#pragma once

#include <deque>
#include <mutex>

#include "gpu/guarded_buffer.hpp"

namespace warpgauge::bench {

/// The memory that a variant allocates for itself during one checked call. Each block is new, and
/// gets poison and guard bands before anybody holds it. Any thread may allocate.
class Allocations {
 public:
  Allocations(MemorySystem& system, unsigned char poison) : system_(&system), poison_(poison) {}

  /// The block is ready for any stream, and lives as long as anybody holds it. A diagnosis counts
  /// in elements of `element_bytes`.
  std::shared_ptr<std::byte> allocate(Memory memory, std::int64_t bytes,
                                      std::int64_t element_bytes);

  /// Says what was written outside a block, if anything was.
  std::optional<std::string> overrun();

 private:
  struct Block {
    GuardedBuffer buffer;
    std::int64_t element_bytes;
  };

  void check_bands();
  void release_unused();

  MemorySystem* system_;
  unsigned char poison_;
  std::mutex mutex_;
  std::optional<Stream> fills_;  // The variant's own stream may be held up.
  std::deque<Block> blocks_;
  std::int64_t made_ = 0;
  std::int64_t bytes_since_release_ = 0;
  std::optional<std::string> overrun_;
};

}  // namespace warpgauge::bench
