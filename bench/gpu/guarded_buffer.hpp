#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/memory_system.hpp"

namespace warpgauge::bench {

/// Memory between two guard bands, which show a write out of bounds. If the memory system has an
/// edge, an unmapped page takes the place of one band.
class GuardedBuffer {
 public:
  struct Layout {
    std::int64_t shift = 0;  // from an aligned address to the data
    std::int64_t band_bytes = 32 << 10;
  };

  GuardedBuffer(MemorySystem& system, Memory memory, std::int64_t bytes, const Layout& layout,
                cudaStream_t stream = nullptr);

  std::byte* data() const { return block_.get() + before_; }
  std::int64_t bytes() const { return bytes_; }
  /// The data, which then lives as long as its holder needs it.
  std::shared_ptr<std::byte> share() const { return {block_, data()}; }
  bool is_shared() const { return block_.use_count() > 1; }

  /// Does nothing to an exact buffer: it would hide reads of unwritten memory from a sanitizer.
  /// On the device, this and the constructor only queue their fills on the stream. For the default
  /// one, see `MemorySystem::settle`.
  void poison(unsigned char value, cudaStream_t stream = nullptr) const;

  Memory memory() const { return memory_; }
  /// The one after the data, and the one before it.
  std::array<Band, 2> bands() const;

 private:
  MemorySystem* system_;
  Memory memory_;
  std::int64_t bytes_;
  std::int64_t before_;
  std::int64_t after_;
  unsigned char pattern_;
  std::shared_ptr<std::byte> block_;
};

/// A guarded buffer as a diagnosis speaks of it.
struct Guarded {
  const GuardedBuffer* buffer;
  std::string name;
  std::int64_t element_bytes;
};

/// Says what was written outside the first of these buffers that has a damaged band.
std::optional<std::string> first_overrun(MemorySystem& system, const std::vector<Guarded>& buffers);

}  // namespace warpgauge::bench
