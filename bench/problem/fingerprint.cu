#include <cstring>

#include "problem/elementwise.cuh"
#include "problem/fingerprint.hpp"
#include "warpgauge/bench/random.hpp"

namespace warpgauge::bench {
namespace {

constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;  // spreads a position over all the bits

/// The next eight bytes, or as many as are `left`. The arrays start at an allocation.
__host__ __device__ std::uint64_t word_at(const std::byte* data, std::int64_t left) {
  std::uint64_t word = 0;
  if (left >= 8) {
    memcpy(&word, __builtin_assume_aligned(data, 8), 8);  // This is one load.
  } else {
    memcpy(&word, data, left);
  }
  return word;
}

/// Turns each 0x7f byte into 0xff. Those are the two poisons.
__host__ __device__ std::uint64_t without_poison(std::uint64_t word) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  return word | (((word & 0x7f * each_byte) + each_byte) & 0x80 * each_byte);
}

struct HashOfWord {
  const std::byte* data;
  std::int64_t bytes;
  bool was_poisoned;

  __host__ __device__ std::uint64_t operator()(std::int64_t i) const {
    const std::int64_t at = 8 * i;
    const std::uint64_t word = word_at(data + at, bytes - at);
    return Dice((was_poisoned ? without_poison(word) : word) ^ (at * odd)).bits();
  }
};

/// `position` is the array's among those that are hashed together.
std::uint64_t hash_of(const Array& array, std::size_t position, bool was_poisoned) {
  const HashOfWord hash{array.data, array.bytes(), was_poisoned};
  return sum_over<std::uint64_t>(array.memory, ceil_div(array.bytes(), 8), hash) *
         (2 * position + 1);
}

}  // namespace

std::uint64_t fingerprint(const Problem& problem, const RawViews& inputs) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    if (spec.is_read()) sum += hash_of(flat_array(spec, inputs[i], problem.kept_in(i)), i, false);
  }
  return sum;
}

std::uint64_t fingerprint(const Arrays& outputs) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < outputs.size(); ++i) sum += hash_of(outputs[i], i, true);
  return sum;
}

}  // namespace warpgauge::bench
