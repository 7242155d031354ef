#include "problem/answer.hpp"

#include <algorithm>

namespace warpgauge::bench {

void Accuracy::include(const Accuracy& other) {
  error_share = std::max(error_share, other.error_share);
  tolerance = std::max(tolerance, other.tolerance);
  if (other.bits == 0 || (bits > 0 && bits <= other.bits)) return;
  bits = other.bits;
  precision = other.precision;
}

}  // namespace warpgauge::bench
