#pragma once

#include <cstdint>

#include "cluster_sum/bin_layout.cuh"
#include "cluster_sum/exact_sum.hpp"

// Exact sums that many threads add to at once. An atomic addition returns what a digit held before,
// so the one thread that makes it wrap around knows, and passes the carry on. Nobody waits or
// retries, and once all carries have landed the digits are the same as after any other order.

namespace warpgauge::cluster_sum {

/// Adds `addend` to the digit, and returns the carry.
__device__ inline std::int64_t add_to_digit(std::int32_t* digit, std::int64_t addend) {
  return carry_out(atomicAdd(digit, static_cast<std::int32_t>(addend)), addend);
}

/// Adds a block's sum to one in global memory.
__device__ inline void add_atomically(ExactSum& total, const ExactSum& sum) {
  atomicAdd(&total.count, sum.count);
  if (sum.infinities != no_infinity) atomicOr(&total.infinities, sum.infinities);
  std::int64_t carry = 0;
#pragma unroll
  for (int i = 0; i < ExactSum::digit_count; ++i) {
    carry += sum.digits[i];
    if (carry != 0) carry = add_to_digit(&total.digits[i], carry);
  }
}

/// An ExactSum for each slot, in shared memory. Each member has an array of its own, so a slot's
/// bank does not depend on the size of the value.
class ExactBins {
 public:
  static constexpr int bytes_per_slot = sizeof(ExactSum);
  static constexpr int most_replicas = 32;

  __device__ ExactBins(void* memory, BinLayout layout)
      : layout_(layout),
        stride_(layout.slots_and_spares()),
        counts_(static_cast<std::uint32_t*>(memory)),
        infinities_(counts_ + stride_),
        digits_(static_cast<std::int32_t*>(memory) + 2 * stride_) {}

  __device__ void clear() const {
    auto* memory = reinterpret_cast<uint4*>(counts_);
    const int size = stride_ * bytes_per_slot / static_cast<int>(sizeof(uint4));
    for (int i = threadIdx.x; i < size; i += blockDim.x) memory[i] = {};
  }

  /// Adds each value to its bin, and passes over those whose bin is out of range.
  template <int Size>
  __device__ void add(const std::uint32_t (&bins)[Size],
                      const std::uint32_t (&values)[Size]) const {
    // A value spans two digits. Each step is done for all values before the next, so that the
    // atomics' latencies overlap.
    int places[Size];
    std::int32_t carries[Size];
    bool all_finite = true;
#pragma unroll
    for (int i = 0; i < Size; ++i) {
      const int slot = layout_.slot_for(bins[i]);
      const Term term = Term::of(values[i]);
      atomicAdd(&counts_[slot], 1);
      all_finite &= is_finite(values[i]);
      places[i] = term.digit * stride_ + slot;
      carries[i] = static_cast<std::int32_t>(add_to_digit(&digits_[places[i]], term.multiple));
    }
    std::int32_t any_carry = 0;
#pragma unroll
    for (int i = 0; i < Size; ++i) {
      carry_on(places[i], carries[i]);
      any_carry |= carries[i];
    }
    if (any_carry == 0 && all_finite) return;
#pragma unroll
    for (int i = 0; i < Size; ++i) {
      while (carries[i] != 0) carry_on(places[i], carries[i]);
      if (is_finite(values[i])) continue;
      atomicOr(&infinities_[layout_.slot_for(bins[i])], infinities_in(values[i]));
    }
  }

  /// The sum over the bin's replicas.
  __device__ ExactSum operator[](int bin) const {
    ExactSum sum = in_slot(layout_.slot_in_turn(bin, 0));
    for (int turn = 1; turn < layout_.replicas(); ++turn) {
      sum.add(in_slot(layout_.slot_in_turn(bin, turn)));
    }
    return sum;
  }

  /// The sum of a bin without replicas, which is left empty.
  __device__ ExactSum take(int bin) const {
    if (counts_[bin] == 0) return {};
    const ExactSum sum = in_slot(bin);
    counts_[bin] = 0;
    infinities_[bin] = no_infinity;
#pragma unroll
    for (int i = 0; i < ExactSum::digit_count; ++i) digits_[i * stride_ + bin] = 0;
    return sum;
  }

  /// Adds each bin that is not empty to its element of `totals`, in global memory.
  __device__ void flush(ExactSum* totals) const {
    for (int bin = threadIdx.x; bin < layout_.bins; bin += blockDim.x) {
      const ExactSum sum = (*this)[bin];
      if (sum.count != 0) add_atomically(totals[bin], sum);
    }
  }

 private:
  /// Moves on to the next digit, and adds the carry to it.
  __device__ void carry_on(int& place, std::int32_t& carry) const {
    place += stride_;
    carry = static_cast<std::int32_t>(add_to_digit(&digits_[place], carry));
  }

  __device__ ExactSum in_slot(int slot) const {
    ExactSum sum{.count = counts_[slot], .infinities = infinities_[slot]};
#pragma unroll
    for (int i = 0; i < ExactSum::digit_count; ++i) sum.digits[i] = digits_[i * stride_ + slot];
    return sum;
  }

  BinLayout layout_;
  int stride_;
  std::uint32_t* counts_;
  std::uint32_t* infinities_;
  std::int32_t* digits_;
};

}  // namespace warpgauge::cluster_sum
