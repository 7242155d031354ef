#pragma once

#include "problem/output_errors.hpp"

// An element is a tie if the reference gives it another answer when the inputs move by a few
// roundings. Marks have a byte for each element.

namespace warpgauge::bench {

struct NudgedOutput {
  Array values;
  /// A floating-point element has not flipped unless it moved by over this share of its value.
  double least_jump = 0;
};

/// Sets the check's marks to say which elements are far off.
void mark_far_off(OutputCheck& check);
std::int64_t count_far_off(const OutputCheck& check);

/// Marks as ties the elements that are far off in `nudged`.
void mark_ties(const OutputCheck& check, const NudgedOutput& nudged, const Array& ties);
/// Whether each element that is far off is among those.
bool are_all_ties(const OutputCheck& check, const Array& ties);
/// Marks as ties the far-off elements whose value `nudged` explains.
void accept_ties(const OutputCheck& check, const NudgedOutput& nudged);

}  // namespace warpgauge::bench
