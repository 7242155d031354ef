#pragma once

#include "arrays/array.hpp"

namespace warpgauge::bench {

/// The caller's input arrays, and what they should hold at the moment.
class InputArrays {
 public:
  InputArrays(MemorySystem& memory, Arrays arrays);

  /// Copies of what the caller put there.
  const Arrays& original() const { return original_; }
  const Arrays& current() const { return current_; }

  /// Writes new contents to those arrays that allow it. `current` is then what they really hold,
  /// which differs where an array is read-only or two of them overlap.
  void load(const Arrays& contents);
  /// Puts back contents that `current` gave earlier.
  void restore(const Arrays& contents);

  /// Throws WrongResult if any array differs from `current`.
  void require_unchanged() const;
  bool overlaps(const Array& other) const;

 private:
  MemorySystem* memory_;
  Arrays arrays_;
  Arrays original_;
  Arrays current_;
};

/// Halves each floating-point array that holds a fraction. That is exact, and keeps order, signs,
/// zeros and symmetry. Arrays of whole numbers stay, since they may be indices or masks.
Arrays halved(const Arrays& contents);

/// Halves every floating-point array, and stretches the first half of every array over the whole.
/// That keeps indices in range and offsets in order, but may break what else a variant relies on.
Arrays stretched(const Arrays& contents);

}  // namespace warpgauge::bench
