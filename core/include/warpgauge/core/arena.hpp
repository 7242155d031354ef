#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace warpgauge {

/// Scratch memory for the calls on one stream. It keeps its blocks between calls, so that a warm
/// variant allocates nothing and a captured graph stays valid. Blocks are aligned to 256 bytes and
/// hold garbage.
class Arena {
 public:
  /// Makes a new block of at least `bytes`.
  using Source = std::function<std::shared_ptr<std::byte>(std::int64_t bytes)>;

  enum class Fit {
    roomy,  // A new block is at least 1.5 times one that is outgrown, so growing inputs add few.
    tight,  // A new block is as large as its request, so a guard band behind it sees overruns.
    exact,  // A block also serves only requests of its own size, so a sanitizer sees every overrun.
  };

  explicit Arena(Source source, Fit fit = Fit::roomy);

  /// The smallest free block that fits, or else a new one. It is never null.
  std::byte* allocate(std::int64_t bytes);
  /// The block may serve a later request: work on one stream is ordered.
  void release(const void* block);
  /// Releases every block, before the next call.
  void reset();
  /// Growing a frozen arena throws, because it would put an allocation in the timed region.
  void freeze(bool frozen) { frozen_ = frozen; }
  /// The most bytes that were in use at once.
  std::int64_t peak_bytes() const { return peak_bytes_; }

  /// The object that is kept under `key` until the arena ends. The first call has `make` create it.
  void* state(const void* key, const std::function<std::shared_ptr<void>()>& make);
  /// Sets how to wait for the work that `make` has queued, so that its time can be measured.
  void wait_with(std::function<void()> wait) { wait_ = std::move(wait); }
  /// The time that creating those objects took.
  double setup_seconds() const { return setup_seconds_; }

 private:
  struct Block {
    std::shared_ptr<std::byte> memory;
    std::int64_t capacity = 0;
    std::int64_t used = 0;
  };

  std::int64_t new_capacity(std::int64_t bytes) const;

  Source source_;
  Fit fit_;
  bool frozen_ = false;
  std::vector<Block> blocks_;
  std::int64_t used_bytes_ = 0;
  std::int64_t peak_bytes_ = 0;
  std::function<void()> wait_;
  std::vector<std::pair<const void*, std::shared_ptr<void>>> states_;
  double setup_seconds_ = 0;
};

/// A source of ordinary host memory.
std::shared_ptr<std::byte> allocate_host(std::int64_t bytes);

}  // namespace warpgauge
