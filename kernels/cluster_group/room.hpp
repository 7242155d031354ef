#pragma once

#include <cstdint>

#include "clusters/keys.hpp"

namespace warpgauge::cluster_group {

/// Memory is read and written in sectors of 32 bytes.
inline constexpr clusters::Word sector_words = 8;

/// A part's range of the output. Its places are numbered from its first sector boundary on, so
/// that a run of whole sectors can start at place 0. The last places wrap round to the words before
/// that boundary.
struct Room {
  using Word = clusters::Word;

  Word start = 0;
  Word end = 0;

  WARPGAUGE_HOST_DEVICE Word size() const { return end - start; }

  /// The number of words from the start to the next sector boundary.
  WARPGAUGE_HOST_DEVICE Word lead(const Word* output) const {
    const auto first_word = static_cast<Word>(reinterpret_cast<std::uintptr_t>(output) / 4) + start;
    return (0 - first_word) % sector_words;
  }

  /// Where a place is in the output.
  WARPGAUGE_HOST_DEVICE Word index(const Word* output, Word place) const {
    if (lead(output) >= size()) return start + place;
    const Word unwrapped = size() - lead(output);
    return start + (place < unwrapped ? lead(output) + place : place - unwrapped);
  }
};

}  // namespace warpgauge::cluster_group
