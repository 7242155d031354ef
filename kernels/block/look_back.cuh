#pragma once

#include <cstdint>

#include "block/warp.cuh"
#include "warpgauge/kernels/deadline.cuh"

namespace warpgauge::block {

/// A prefix sum across the tiles of one launch (Merrill and Garland's decoupled look-back). Each
/// tile has a word in global memory, which must be zero at the start. It holds both a state and a
/// value, so one store publishes them together and no fence is needed. Blocks must take the tiles
/// in order, or a tile could wait for an earlier one that no block is free to start.
class LookBack {
 public:
  using Word = std::uint64_t;

  /// A word has a sector to itself, so that writing it does not hold up readers of its neighbours.
  struct alignas(32) Slot {
    Word word;
  };

  __host__ __device__ explicit LookBack(Slot* slots) : slots_(slots) {}

  /// Tells later tiles this tile's own total. One thread calls it, as early as it can.
  __device__ void publish(std::int64_t tile, std::int64_t total) const {
    write(tile, own_total | static_cast<Word>(total));
  }

  /// The sum over all earlier tiles. One whole warp calls it, after `publish`.
  __device__ std::int64_t sum_before(std::int64_t tile, std::int64_t total) const {
    std::int64_t sum = 0;
    Deadline deadline;
    for (std::int64_t nearest = tile - 1;; nearest -= warp_size) {
      Word word = read(nearest - lane());
      while (__any_sync(all_lanes, word == 0)) {
        deadline.poll();
        word = read(nearest - lane());
      }
      // A running total covers all earlier tiles, so add the words only up to the nearest one.
      const unsigned complete = __ballot_sync(all_lanes, word >= running_total);
      if (rank_in(complete) == 0) sum += static_cast<std::int64_t>(word & value_mask);
      if (complete != 0) break;
    }
    sum = warp_sum(sum);
    if (lane() == 0) write(tile, running_total | static_cast<Word>(sum + total));
    return sum;
  }

 private:
  static constexpr Word own_total = Word{1} << 62;
  static constexpr Word running_total = Word{2} << 62;
  static constexpr Word value_mask = own_total - 1;

  __device__ Word read(std::int64_t tile) const {
    if (tile < 0) return running_total;
    Word word = 0;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                 : "=l"(word)
                 : "l"(slots_ + tile)
                 : "memory");
    return word;
  }
  __device__ void write(std::int64_t tile, Word word) const {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(slots_ + tile), "l"(word) : "memory");
  }

  Slot* slots_;
};

}  // namespace warpgauge::block
