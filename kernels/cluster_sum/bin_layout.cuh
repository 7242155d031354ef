#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "block/warp.cuh"
#include "warpgauge/core/context.hpp"

namespace warpgauge::cluster_sum {

/// `bins` bins of 2^replica_bits slots each. Neighbouring lanes use neighbouring replicas, so with
/// 32 of them no two lanes ever meet in a bank, whatever the keys are.
struct BinLayout {
  int bins;
  int replica_bits;

  WARPGAUGE_HOST_DEVICE constexpr int replicas() const { return 1 << replica_bits; }
  WARPGAUGE_HOST_DEVICE constexpr int slots() const { return bins << replica_bits; }
  /// Each lane has a spare slot for items without a bin, which keeps branches out of the loops.
  WARPGAUGE_HOST_DEVICE constexpr int slots_and_spares() const {
    return slots() + block::warp_size;
  }

  __device__ bool has(std::uint32_t bin) const { return bin < static_cast<std::uint32_t>(bins); }

  /// Where this thread adds an item of `bin`, which may be out of range.
  __device__ int slot_for(std::uint32_t bin) const {
    const std::uint32_t replica = threadIdx.x & (replicas() - 1);
    return has(bin) ? static_cast<int>((bin << replica_bits) + replica) : slots() + block::lane();
  }

  /// The slots of `bin`, one for each turn. Any 32 neighbouring bins are in 32 different banks.
  WARPGAUGE_HOST_DEVICE constexpr int slot_in_turn(int bin, int turn) const {
    const int first = bin << replica_bits;
    const int rotation = replicas() < block::warp_size ? first / block::warp_size : bin;
    return first + ((rotation + turn) & (replicas() - 1));
  }
};

inline int floor_log2(std::int64_t x) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(x))) - 1;
}

/// How many slots of this kind of bin a block can hold.
template <class AnyBins>
std::int64_t most_slots(const Context<Device>& context) {
  // One slot is left over, because the bins' size is rounded up to whole words.
  const int spares = block::warp_size + 1;
  return context.gpu().shared_memory_per_block / AnyBins::bytes_per_slot - spares;
}

/// As many replicas as fit and pay. Twice as many double the time to clear and flush them, and
/// halve the time that a hot cluster's items queue. A square root balances the two.
template <class AnyBins>
BinLayout layout_for(std::int64_t bins, std::int64_t items_per_block,
                     const Context<Device>& context) {
  constexpr std::int64_t least_items_per_replica = 512;  // One thread flushes a bin's replicas.
  const auto balanced = static_cast<std::int64_t>(std::sqrt(items_per_block / bins));
  const std::int64_t replicas =
      std::min({std::int64_t{AnyBins::most_replicas}, most_slots<AnyBins>(context) / bins,
                items_per_block / least_items_per_replica, balanced});
  return {static_cast<int>(bins), floor_log2(std::max<std::int64_t>(replicas, 1))};
}

}  // namespace warpgauge::cluster_sum
