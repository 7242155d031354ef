#pragma once

#include <cstdint>

#include "block/warp.cuh"
#include "cluster_sum/bin_layout.cuh"
#include "cluster_sum/carry.cuh"
#include "cluster_sum/totals.cuh"

// A count and a sum for each slot, in shared memory. The only addition that shared memory does in
// hardware is of 32-bit integers: any other atomicAdd is a compare-and-swap loop, which collapses
// when many threads want one slot. Both kinds of sum are built to avoid that loop.

namespace warpgauge::cluster_sum {

/// How many lanes of a warp can want the same slot. It is low if bins have several replicas.
enum class Crowding { low, high };

template <class Sum, Crowding Crowd>
class Sums;

/// Exact int64 sums from 32-bit atomics and a carry.
template <Crowding Crowd>
class Sums<std::int64_t, Crowd> {
 public:
  __device__ Sums(void* memory, int slots)
      : low_(static_cast<std::uint32_t*>(memory)), high_(static_cast<int*>(memory) + slots) {}

  __device__ void clear(int slot) const {
    low_[slot] = low_word_start;
    high_[slot] = 0;
  }

  __device__ std::int64_t operator[](int slot) const { return join_words(low_[slot], high_[slot]); }

  template <int Size>
  __device__ void add(const int (&slots)[Size], const std::uint32_t (&values)[Size]) const {
    int changes[Size];
#pragma unroll
    for (int i = 0; i < Size; ++i) {
      changes[i] = high_word_change(atomicAdd(&low_[slots[i]], values[i]),
                                    static_cast<std::int32_t>(values[i]));
    }
#pragma unroll
    for (int i = 0; i < Size; ++i) {
      if (changes[i] != 0) atomicAdd(&high_[slots[i]], changes[i]);
    }
  }

  /// Every addition is complete when `add` returns.
  __device__ void finish() const {}

 private:
  std::uint32_t* low_;
  int* high_;
};

/// float64 sums from exchanges. A thread takes what the slot holds, leaving zero, adds its own
/// value, and swaps the result back in. If another thread has filled the slot meanwhile, the swap
/// displaces that value, and this thread must add it in the same way. Unlike a compare-and-swap
/// loop, no addition is thrown away, and about half of the swaps find the slot empty under any
/// contention.
///
/// Trying again costs a warp as much for one lane as for all of them. So each lane holds what it
/// displaced in a register, and the warp tries again only when some lane needs that register for
/// another slot. The slots that lanes hold in this way are mostly those of the hottest clusters.
template <Crowding Crowd>
class Sums<double, Crowd> {
 public:
  __device__ Sums(void* memory, int /*slots*/) : sums_(static_cast<double*>(memory)) {}

  __device__ void clear(int slot) const { sums_[slot] = 0; }
  __device__ double operator[](int slot) const { return sums_[slot]; }

  /// The whole warp calls it.
  template <int Size>
  __device__ void add(const int (&slots)[Size], const std::uint32_t (&values)[Size]) {
    double pending[Size];
#pragma unroll
    for (int i = 0; i < Size; ++i) {
      pending[i] = widen<double>(values[i]);
      const bool joins_held = Crowd == Crowding::high && slots[i] == held_slot_;
      if (!joins_held) pending[i] = deposit(slots[i], pending[i]);
    }
#pragma unroll
    for (int i = 0; i < Size; ++i) {
      const bool needs_register = pending[i] != 0 && slots[i] != held_slot_;
      free_register(needs_register);
      if (needs_register) held_slot_ = slots[i];
      held_ += pending[i];
    }
  }

  /// Deposits what the lanes still hold. The whole warp calls it.
  __device__ void finish() { free_register(true); }

 private:
  __device__ double exchange(int slot, double value) const {
    return __longlong_as_double(atomicExch(reinterpret_cast<unsigned long long*>(&sums_[slot]),
                                           __double_as_longlong(value)));
  }

  /// Adds `value` to the slot. Returns what the swap displaced, which must still be added.
  __device__ double deposit(int slot, double value) const {
    return exchange(slot, value + exchange(slot, 0));
  }

  /// All lanes deposit what they hold, until those for which it is `needed` hold nothing.
  __device__ void free_register(bool needed) {
    while (__any_sync(block::all_lanes, needed && held_ != 0)) {
      if constexpr (Crowd == Crowding::high) pool();
      if (held_ != 0) held_ = deposit(held_slot_, held_);
    }
  }

  /// Of the lanes that share a slot only one finishes in each round of deposits. So if several
  /// share that of the first lane which holds anything, that lane takes over their values.
  __device__ void pool() {
    constexpr int many_lanes = 3;
    const int leader = __ffs(__ballot_sync(block::all_lanes, held_ != 0)) - 1;
    const bool shares =
        __shfl_sync(block::all_lanes, held_slot_, leader) == held_slot_ && held_ != 0;
    if (__popc(__ballot_sync(block::all_lanes, shares)) < many_lanes) return;
    const double pooled = block::warp_sum(shares ? held_ : 0);
    if (shares) held_ = block::lane() == leader ? pooled : 0;
  }

  double* sums_;
  double held_ = 0;  // what this thread has yet to add to `held_slot_`
  int held_slot_ = 0;
};

template <class SumType, Crowding Crowd = Crowding::high>
class Bins {
 public:
  using Sum = SumType;
  static constexpr int bytes_per_slot = 12;
  static constexpr int most_replicas = 256;

  /// Bin 0 belongs to the first of `totals`.
  __device__ Bins(double* memory, BinLayout layout, Totals<Sum> totals)
      : layout_(layout),
        totals_(totals),
        sums_(memory, layout.slots_and_spares()),
        counts_(reinterpret_cast<std::uint32_t*>(memory + layout.slots_and_spares())) {}

  __device__ void clear() const {
    for (int slot = threadIdx.x; slot < layout_.slots_and_spares(); slot += blockDim.x) {
      counts_[slot] = 0;
      sums_.clear(slot);
    }
  }

  /// Adds each value to its bin, and passes over those whose bin is out of range. The whole warp
  /// calls it.
  template <int Size>
  __device__ void add(const std::uint32_t (&bins)[Size], const std::uint32_t (&values)[Size]) {
    int slots[Size];
    std::uint32_t addends[Size];
#pragma unroll
    for (int i = 0; i < Size; ++i) {
      slots[i] = layout_.slot_for(bins[i]);
      addends[i] = layout_.has(bins[i]) ? values[i] : 0;
      atomicAdd(&counts_[slots[i]], 1);
    }
    sums_.add(slots, addends);
  }

  /// Calls `visit(bin, count, sum)` for each bin. The whole block calls it.
  template <class Visit>
  __device__ void for_each_bin(const Visit& visit) {
    sums_.finish();
    __syncthreads();
    for (int bin = threadIdx.x; bin < layout_.bins; bin += blockDim.x) {
      std::uint32_t count = 0;
      Sum sum = 0;
      for (int turn = 0; turn < layout_.replicas(); ++turn) {
        const int slot = layout_.slot_in_turn(bin, turn);
        count += counts_[slot];
        sum += sums_[slot];
      }
      visit(bin, count, sum);
    }
  }

  /// Adds each bin that is not empty to the totals of cluster `cluster_of(bin)`. The whole block
  /// calls it.
  template <class ClusterOf>
  __device__ void flush(const ClusterOf& cluster_of) {
    for_each_bin([&](int bin, std::uint32_t count, Sum sum) {
      if (count != 0) totals_.add(cluster_of(bin), count, sum);
    });
  }

  __device__ void flush() {
    flush([](int bin) { return bin; });
  }

 private:
  BinLayout layout_;
  Totals<Sum> totals_;
  Sums<Sum, Crowd> sums_;
  std::uint32_t* counts_;
};

}  // namespace warpgauge::cluster_sum
