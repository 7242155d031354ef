#pragma once

#include "problem/array_problem.hpp"

// The types that a variant may return, where it allocates its outputs. A derived tolerance follows
// an output's type, so the variant must not be free to choose that.

namespace warpgauge::bench {

/// The bits of the least precise floating-point array among the inputs, if there is one.
std::optional<int> fewest_bits_among(const Arrays& inputs);

/// Throws WrongResult unless `got` has a type that may stand for that of the reference's `wanted`.
void require_fit_type(const Array& got, const Array& wanted, const ArrayTask& task,
                      const Allowance& allowance);

}  // namespace warpgauge::bench
