#pragma once

#include <cstdint>

namespace warpgauge::block {

/// Up to `Capacity` consecutive elements of global memory, and their copy in shared memory. The
/// copy starts as far past a 16-byte boundary as the original does. So wherever the run starts, a
/// block can move it in 16-byte pieces, and only the few words at either end go one by one.
template <class T, int Capacity, int Threads>
class StagedRun {
  using Word = std::uint32_t;
  static_assert(alignof(T) % sizeof(Word) == 0);

  static constexpr int piece = sizeof(uint4) / sizeof(Word);
  static constexpr int element_words = sizeof(T) / sizeof(Word);
  static constexpr bool aligned = alignof(T) >= sizeof(uint4);
  static constexpr int most_words = Capacity * element_words + (aligned ? 0 : piece - 1);

 public:
  struct alignas(uint4) Storage {
    std::uint32_t words[most_words];
  };

  __device__ StagedRun(Storage& storage, T* global)
      : lead_(aligned ? 0 : reinterpret_cast<std::uintptr_t>(global) / sizeof(Word) % piece),
        shared_(storage.words + lead_),
        global_(reinterpret_cast<Word*>(global)) {}

  __device__ T& operator[](int slot) const { return reinterpret_cast<T*>(shared_)[slot]; }

  /// The whole block copies `count` elements to global memory. A barrier must come first.
  __device__ void store(int count) const {
    const int end = count * element_words;
#pragma unroll
    for (int round = 0; round * Threads * piece < most_words; ++round) {
      const int at = (round * Threads + static_cast<int>(threadIdx.x)) * piece - lead_;
      if (at >= 0 && at + piece <= end) {
        *reinterpret_cast<uint4*>(global_ + at) = *reinterpret_cast<uint4*>(shared_ + at);
      } else if (!aligned) {
#pragma unroll 1
        for (int word = max(at, 0); word < min(at + piece, end); ++word)
          global_[word] = shared_[word];
      }
    }
  }

 private:
  int lead_;  // how many words past a 16-byte boundary the run starts
  std::uint32_t* shared_;
  Word* global_;
};

/// How many of a tile's `capacity` slots hold an item, if `left` items remain from its start on.
__device__ inline int items_in_tile(std::int64_t left, int capacity) {
  return static_cast<int>(min(left, std::int64_t{capacity}));
}

}  // namespace warpgauge::block
