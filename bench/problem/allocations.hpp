#pragma once

#include <deque>
#include <mutex>

#include "gpu/guarded_buffer.hpp"

namespace warpgauge::bench {

/// The memory that a variant allocates for itself during its checked calls. Each block is new, and
/// gets poison and guard bands before anybody holds it. Any thread may allocate.
class Allocations {
 public:
  explicit Allocations(MemorySystem& system) : system_(&system) {}

  /// The blocks of the next call get this poison.
  void start_call(unsigned char poison);

  /// The block is ready for any stream, and lives as long as anybody holds it. A diagnosis counts
  /// in elements of `element_bytes`.
  std::shared_ptr<std::byte> allocate(Memory memory, std::int64_t bytes,
                                      std::int64_t element_bytes);

  /// Says what was written outside a block, if anything was. A block is watched for as long as the
  /// variant holds it.
  std::optional<std::string> overrun();

 private:
  struct Block {
    GuardedBuffer buffer;
    std::int64_t element_bytes;
  };

  void check_and_release();

  MemorySystem* system_;
  unsigned char poison_ = 0;
  std::mutex mutex_;
  std::optional<Stream> fills_;  // The variant's own stream may be held up.
  std::deque<Block> blocks_;
  std::int64_t made_ = 0;
  std::int64_t bytes_since_release_ = 0;
  std::optional<std::string> overrun_;
};

}  // namespace warpgauge::bench
