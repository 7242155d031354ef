#pragma once

#include <cstdint>
#include <numbers>
#include <numeric>

#include "problem/array.hpp"

// Changes to each element of an array, made where the array lives. Except for `copy_elements`, they
// take a dense one.

namespace warpgauge::bench {

/// Between arrays of one size, in one kind of memory, with any strides. Floating-point elements
/// take values of any type, and integers those of any integer.
void copy_elements(const Array& from, const Array& to);

/// A permutation that depends on the count alone, so that arrays of one length stay in step.
class Shuffle {
 public:
  explicit Shuffle(std::int64_t count)
      : count_(count),
        step_(std::llround(std::min(0x1p30, static_cast<double>(count) / std::numbers::phi))) {
    while (std::gcd(step_, count_) != 1) ++step_;
  }

  WARPGAUGE_HOST_DEVICE std::int64_t operator()(std::int64_t index) const {
    return static_cast<std::int64_t>((static_cast<std::uint64_t>(index) * step_ + 1) % count_);
  }

 private:
  std::int64_t count_;
  std::int64_t step_;
};

/// A new array, whose index i along that axis has what `sources[i]` had.
Array taken_along(const Array& array, std::size_t axis, std::vector<std::int64_t> sources);

void shuffle_rows(const Array& array, std::int64_t rows);
/// One element in `one_in` takes the value of the one before it.
void repeat_neighbours(const Array& array, std::int64_t one_in);
/// Each element of the first half takes two places.
void stretch_first_half(const Array& array);
/// Multiplies each finite floating-point element.
void scale(const Array& array, double factor);
/// Each floating-point zero becomes that value.
void replace_zeros(const Array& array, double value);

/// A small move of each element, by a share of its value.
struct Nudge {
  enum class Style {
    about_a_step,  // either way
    one_step,      // the same for every element
    for_ties,      // anything up to the step. Whole numbers move too, but only away from zero.
  };

  double step = 0;  // A negative one gives the opposite moves.
  std::uint64_t seed = 0;
  Style style = Style::about_a_step;
  bool may_hold_indices = true;  // If not, whole numbers move like any others.
};
/// No value leaves the array's range, except towards zero, since a reference may index with it.
void nudge(const Array& array, const Nudge& how);

}  // namespace warpgauge::bench
