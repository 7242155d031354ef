#pragma once

#include <cstdint>

#include "cluster_sum/bin_layout.cuh"
#include "cluster_sum/carry.cuh"
#include "cluster_sum/totals.cuh"

namespace warpgauge::cluster_sum {

/// Bins for int32 values in half the room, for when there are many clusters and so few items in
/// each. A bin is a word and a half:
///
///     low word   the sum's bits 0 to 23, and below them an 8-bit count
///     high half  the sum's bits 24 to 39, touched only when the low word carries
///
/// Any field may overflow. The thread that makes it do so can tell from what its atomic returns,
/// and adds what was lost straight to the totals in global memory.
class NarrowBins {
 public:
  using Sum = std::int64_t;
  static constexpr int bytes_per_slot = 6;
  static constexpr int most_replicas = 1;

  /// Bin 0 belongs to the first of `totals`.
  __device__ NarrowBins(void* memory, BinLayout layout, Totals<Sum> totals)
      : layout_{layout.bins, 0},
        totals_(totals),
        lows_(static_cast<std::int32_t*>(memory)),
        high_pairs_(static_cast<std::uint32_t*>(memory) + layout_.slots_and_spares()) {}

  __device__ void clear() const {
    const int words = (3 * layout_.slots_and_spares() + 1) / 2;
    for (int i = threadIdx.x; i < words; i += blockDim.x) lows_[i] = 0;
  }

  /// Adds each value to its bin, and passes over those whose bin is out of range.
  template <int Size>
  __device__ void add(const std::uint32_t (&bins)[Size],
                      const std::uint32_t (&values)[Size]) const {
    std::int32_t before[Size];
#pragma unroll
    for (int i = 0; i < Size; ++i) {
      before[i] = atomicAdd(&lows_[layout_.slot_for(bins[i])],
                            static_cast<std::int32_t>(addend(values[i])));
    }
#pragma unroll
    for (int i = 0; i < Size; ++i) {
      const auto carry = static_cast<int>(carry_out(before[i], addend(values[i])));
      const bool count_wrapped = (before[i] & most_count) == most_count;
      if (!layout_.has(bins[i]) || (carry == 0 && !count_wrapped)) continue;
      // A count that wraps around has also added 1 to the sum above it.
      if (count_wrapped) totals_.add(bins[i], most_count + 1, -1);
      if (carry != 0) add_to_high_half(bins[i], carry);
    }
  }

  /// Adds the bins to the totals.
  __device__ void flush() const {
    const std::int64_t size = min(std::int64_t{layout_.bins}, totals_.counts.size());
    for (int bin = threadIdx.x; bin < size; bin += blockDim.x) {
      const std::uint32_t count = lows_[bin] & most_count;
      const Sum sum = half_of(high_pairs_[bin / 2], bin) * high_unit + (lows_[bin] >> count_bits);
      if (count != 0 || sum != 0) totals_.add(bin, count, sum);
    }
  }

 private:
  static constexpr int count_bits = 8;
  static constexpr int most_count = (1 << count_bits) - 1;
  static constexpr Sum high_unit = Sum{1} << (32 - count_bits);

  /// An item as it is added to a low word: its value, and a count of 1.
  __device__ static std::int64_t addend(std::uint32_t value) {
    return widen<Sum>(value) * (1 << count_bits) + 1;
  }

  /// Two bins' high halves share a word, as its two signed digits in base 2^16.
  __device__ static int half_of(std::uint32_t pair, std::uint32_t bin) {
    return static_cast<std::int16_t>(bin % 2 == 0 ? pair : (pair + 0x8000) >> 16);
  }

  __device__ void add_to_high_half(std::uint32_t bin, int carry) const {
    const std::uint32_t change = static_cast<std::uint32_t>(carry) << bin % 2 * 16;
    const std::uint32_t before = atomicAdd(&high_pairs_[bin / 2], change);
    const int wanted = half_of(before, bin) + carry;
    const int lost = wanted - static_cast<std::int16_t>(wanted);
    if (lost == 0) return;
    totals_.add(bin, 0, lost * high_unit);
    // An even bin's half overflows into its neighbour's.
    if (bin % 2 == 0 && bin + 1 < min(std::int64_t{layout_.bins}, totals_.counts.size())) {
      const int gained = half_of(before + change, bin + 1) - half_of(before, bin + 1);
      totals_.add(bin + 1, 0, -gained * high_unit);
    }
  }

  BinLayout layout_;
  Totals<Sum> totals_;
  std::int32_t* lows_;
  std::uint32_t* high_pairs_;
};

}  // namespace warpgauge::cluster_sum
