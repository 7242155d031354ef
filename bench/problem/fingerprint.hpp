#pragma once

#include <cstdint>

#include "problem/array.hpp"
#include "warpgauge/detail/problem.hpp"

namespace warpgauge::bench {

/// A hash of a problem's inputs, the same on every machine.
std::uint64_t fingerprint(const Problem& problem, const RawViews& inputs);

/// A hash of dense outputs. The two poisons count as one, since an element that may stay unwritten
/// holds either.
std::uint64_t fingerprint(const Arrays& outputs);

}  // namespace warpgauge::bench
