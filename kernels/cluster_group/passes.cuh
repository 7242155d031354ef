#pragma once

// The one or two passes of `group_in_sectors`: which tiles a block takes, and what an item becomes.
//
// Between two passes an item is one word: the low bits of its key, above the low bits of its index.
// The index's high bits are its segment. They need no room, because the first pass gives each
// segment a part of its own, and so an item's position tells them.

#include <cstdint>

#include "block/warp.cuh"
#include "clusters/keys.hpp"

namespace warpgauge::cluster_group {

using clusters::ConstWords;
using clusters::Word;
using clusters::Words;

inline constexpr int block_threads = 1024;
inline constexpr int most_bins = block_threads;  // Each bin has a thread that looks after it.

/// Consecutive items of the input. Thread t holds items t, t + 1024, and so on: one in each row.
struct Tile {
  Word first = 0;              // the position of item 0
  int skipped = 0;             // items at the start of the first row that belong to another tile
  int size = 0;                // with the skipped items; 0 once the block has no more tiles
  Word first_part = ~Word{0};  // the part of bin 0
  Word segment = 0;
  int segment_end = 0;  // In the second pass, the items from this one on are of the next segment.

  __device__ static int item(int row) {
    return row * block_threads + static_cast<int>(threadIdx.x);
  }

  __device__ bool has(int row) const {
    const int own = item(0);
    return row * block_threads < size - own && (row > 0 || own >= skipped);
  }

  /// Calls `visit(row)` for each row in which this thread has an item.
  template <int Rows, class Visit>
  __device__ void for_each_row(const Visit& visit) const {
    if (has(0)) visit(0);
    if (size == Rows * block_threads) {
#pragma unroll
      for (int row = 1; row < Rows; ++row) visit(row);
    } else {
#pragma unroll
      for (int row = 1; row < Rows; ++row) {
        if (has(row)) visit(row);
      }
    }
  }

  template <int Rows>
  __device__ void load(ConstWords<Device> from, Word (&to)[Rows]) const {
    const Word* own = from.data() + first + threadIdx.x;
#pragma unroll
    for (int row = 0; row < Rows; ++row) to[row] = has(row) ? own[row * block_threads] : 0;
  }
};

/// What both kinds of pass have. Each kind adds the `part` that a tile's bin stands for, the
/// `output_word` that an item becomes, and the `Tiles` of a block.
struct Pass {
  ConstWords<Device> input;
  Words<Device> output;
  Words<Device> offsets;  // where each part starts in the output, and then the number of items
  Word bins = 0;
  int shift = 0;        // An input word's bin is `word >> shift`.
  int index_bits = 32;  // A segment has 2^index_bits items.
  Word segments = 1;
};

/// The first or only pass, which reads the keys.
struct KeyPass : Pass {
  __device__ Word part(const Tile& tile, Word bin) const {
    return bin * segments + tile.first_part;
  }

  __device__ Word output_word(const Tile& tile, int row, Word key) const {
    const auto low_key = static_cast<Word>(std::uint64_t{key} << index_bits);
    const auto segment_start = static_cast<Word>(std::uint64_t{tile.segment} << index_bits);
    return low_key + (tile.first - segment_start + threadIdx.x) + row * block_threads;
  }

  /// The blocks take the tiles in turns. No tile crosses the end of a segment.
  class Tiles {
   public:
    __device__ Tiles(const KeyPass& /*pass*/, bool backwards) : backwards_(backwards) {}

    __device__ Tile next(const KeyPass& pass, Word capacity) {
      const std::int64_t n = pass.input.size();
      const auto length = static_cast<Word>(min(n, std::int64_t{1} << pass.index_bits));
      const Word in_each = (length - 1) / capacity + 1;
      const Word in_last = (static_cast<Word>(n) - 1) % length / capacity + 1;
      const Word count = (pass.segments - 1) * in_each + in_last;
      if (turn_ >= count) return {};
      const Word number = backwards_ ? count - 1 - turn_ : turn_;
      turn_ += gridDim.x;

      const Word segment = number / in_each;
      const Word in_segment = number % in_each * capacity;
      const Word first = segment * length + in_segment;
      const Word left = min(length - in_segment, static_cast<Word>(n) - first);
      return {.first = first,
              .size = static_cast<int>(min(capacity, left)),
              .first_part = segment,
              .segment = segment};
    }

   private:
    Word turn_ = blockIdx.x;
    bool backwards_;
  };
};

/// The second pass, which reads the first one's words. The first one's parts are its pieces.
struct PackedPass : Pass {
  ConstWords<Device> piece_offsets;

  __device__ static Word part(const Tile& tile, Word bin) { return tile.first_part + bin; }

  __device__ Word output_word(const Tile& tile, int row, Word word) const {
    const bool in_next = row * block_threads >= tile.segment_end - Tile::item(0);
    const Word start = in_next ? (tile.segment + 1) << index_bits : tile.segment << index_bits;
    return (word & ((1U << index_bits) - 1)) | start;
  }

  /// Each block takes one stretch of the input, so that its tiles seldom change their parts.
  class Tiles {
   public:
    /// The whole block calls it.
    __device__ Tiles(const PackedPass& pass, bool /*backwards*/)
        : next_(start_of(pass, blockIdx.x)),
          piece_end_(end_of(pass, next_.piece)),
          following_end_(end_of(pass, next_.piece + 1)),
          end_(start_of(pass, blockIdx.x + 1).position) {}

    __device__ Tile next(const PackedPass& pass, Word capacity) {
      if (next_.position == end_) return {};
      while (next_.position == piece_end_) enter_next_piece(pass);
      // Rows start on a line of the cache, wherever the piece starts.
      const Word skipped = next_.position % block::warp_size;
      const Word first = next_.position - skipped;
      const Word first_part = next_.piece / pass.segments * pass.bins;
      const Word segment = next_.piece % pass.segments;
      const Word segment_end = min(capacity, piece_end_ - first);
      // A tile may run on into the next piece, if that differs only in its segment.
      if (segment_end < capacity && segment + 1 < pass.segments) enter_next_piece(pass);
      const Word size = min(capacity, min(end_, piece_end_) - first);
      next_.position = first + size;
      return {.first = first,
              .skipped = static_cast<int>(skipped),
              .size = static_cast<int>(size),
              .first_part = first_part,
              .segment = segment,
              .segment_end = static_cast<int>(segment_end)};
    }

   private:
    struct Start {
      Word piece;
      Word position;
    };

    /// The stretches hold equal work and not equal numbers of items, because skewed keys would
    /// otherwise leave hundreds of tiny pieces to one block.
    __device__ static Start start_of(const PackedPass& pass, unsigned block) {
      constexpr std::int64_t piece_work = 12288;  // A piece costs as much time as this many items.
      const std::int64_t pieces = pass.piece_offsets.size() - 1;
      const auto work_before = [&](std::int64_t piece) {
        return pass.piece_offsets[piece] + piece * piece_work;
      };
      const std::int64_t work = (pass.input.size() + pieces * piece_work) * block / gridDim.x;
      Word piece = 0;
      for (std::int64_t first = 1; first < pieces; first += block_threads) {
        const std::int64_t own = first + threadIdx.x;
        piece += __syncthreads_count(own < pieces && work_before(own) <= work);
      }
      const std::int64_t position = work - piece * piece_work;
      return {piece, static_cast<Word>(min(position, std::int64_t{pass.piece_offsets[piece + 1]}))};
    }

    __device__ static Word end_of(const PackedPass& pass, Word piece) {
      return pass.piece_offsets[min(piece + 1, static_cast<Word>(pass.piece_offsets.size() - 1))];
    }

    __device__ void enter_next_piece(const PackedPass& pass) {
      ++next_.piece;
      piece_end_ = following_end_;
      following_end_ = end_of(pass, next_.piece + 1);
    }

    Start next_;
    Word piece_end_;
    Word following_end_;  // It is loaded a piece ahead, so that no tile waits for it.
    Word end_;
  };
};

}  // namespace warpgauge::cluster_group
