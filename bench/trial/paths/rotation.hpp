#pragma once

#include <optional>

#include "trial/paths/buffer_copies.hpp"
#include "trial/paths/path.hpp"

namespace warpgauge::bench {

/// The buffers that each call of a batch works on.
///
/// The last call gets the caller's, which are the ones that are validated. With a cold cache, the
/// calls before it rotate over copies of them. Each call then reads from memory, and pays for
/// evicting what its predecessors wrote.
class Rotation {
 public:
  explicit Rotation(const PathSetup& setup);

  /// The batch that times so many calls, or as many as have fresh input. The first use allocates
  /// the copies.
  BatchSize plan(int timed);
  /// How many copies such a batch uses.
  int copies_for(BatchSize size) const;
  /// Gives them the caller's contents.
  void fill(BatchSize size) const;
  RawViews views(BatchSize size, int call) const;
  /// What keeps alive the memory of that buffer's copies.
  std::shared_ptr<std::byte> owner_of(std::size_t buffer) const;

  /// Whether each call finds its input as the first one did, whatever the calls overwrite.
  bool restores_inputs() const;
  /// An allocator would give each call the memory of the last one's outputs, which is still in the
  /// cache. So the outputs of this many calls must be held.
  std::int64_t calls_to_hold() const;

 private:
  bool is_in_place() const;
  std::int64_t calls_to_fill(std::int64_t caches) const;
  int copies_wanted() const;

  const PathSetup& setup_;
  bool cold_;
  std::optional<BufferCopies> copies_;
};

}  // namespace warpgauge::bench
