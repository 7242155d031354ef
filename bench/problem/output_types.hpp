#pragma once

#include "problem/array_problem.hpp"

// The types that a variant may return, where it allocates its outputs. A derived tolerance follows
// an output's type, so the variant must not be free to choose that.

namespace warpgauge::bench {

/// The bits of the input that holds the data, as against scales and biases. That is the first of
/// the floating-point ones with the most dimensions. With none, they are float32's.
int bits_of_data(const Arrays& inputs);

/// A Python float has no other type than double, so it gets that of the reference's `wanted`.
Array with_scalar_narrowed(const Array& got, const Array& wanted);

/// Throws WrongResult unless `got` has a type that may stand for that of the reference's `wanted`.
void require_fit_type(const Array& got, const Array& wanted, const ArrayTask& task,
                      const Allowance& allowance);

}  // namespace warpgauge::bench
