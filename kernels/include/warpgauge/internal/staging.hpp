#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>

#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::pipelining {

/// Bytes to move, between any two kinds of memory.
struct Copy {
  std::byte* to = nullptr;
  const std::byte* from = nullptr;
  std::int64_t bytes = 0;
};

/// Queues a copy in any direction.
void queue_copy(Copy copy, cudaStream_t stream);

/// Host memory that the GPU can copy from and address.
std::shared_ptr<std::byte> allocate_pinned(std::int64_t bytes);

/// One thread's way between pageable memory and the GPU: a few pinned slots, so that the thread
/// fills or drains one while the others are on the link.
class StagingRing {
 public:
  explicit StagingRing(std::int64_t slot_bytes);

  /// Returns once the source has been read; the last piece may still be on `stream`.
  void upload(Copy copy, cudaStream_t stream);
  /// Returns once the bytes have arrived.
  void download(Copy copy, cudaStream_t stream) { download_all({&copy, 1}, stream); }
  /// The same for several copies. The link does not pause between them.
  void download_all(std::span<const Copy> copies, cudaStream_t stream);

 private:
  static constexpr int slots = 4;

  std::byte* slot(std::int64_t turn) const { return memory_.get() + turn % slots * slot_bytes_; }

  std::int64_t slot_bytes_;
  std::shared_ptr<std::byte> memory_;
  std::array<Event, slots> done_{Event(cudaEventDisableTiming), Event(cudaEventDisableTiming),
                                 Event(cudaEventDisableTiming), Event(cudaEventDisableTiming)};
  std::int64_t turn_ = 0;
};

/// A ring for each of several threads. One thread's memcpy is far slower than the link.
class Stager {
 public:
  /// Makes no more rings than copies of `largest_copy` bytes can use, but at least `min_rings`.
  Stager(int device, std::int64_t largest_copy, int min_rings = 1);

  StagingRing& ring(int index) { return lanes_[index].ring; }

  /// Each shares one copy among the threads, and returns once it has arrived.
  void upload(Copy copy) { spread(copy, &StagingRing::upload); }
  void download(Copy copy) { spread(copy, &StagingRing::download); }

  /// How many threads are worth using.
  static int most_threads();
  /// How many lanes a staged pipeline has at most. Even a few cores need four to overlap copies.
  static int most_lanes() { return std::max(4, most_threads()); }

 private:
  struct Lane {
    StagingRing ring;
    Stream stream{};
  };

  void spread(Copy copy, void (StagingRing::*move)(Copy, cudaStream_t));

  int device_;
  std::deque<Lane> lanes_;
};

}  // namespace warpgauge::pipelining
