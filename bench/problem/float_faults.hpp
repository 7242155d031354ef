#pragma once

#include <string>

#include "problem/array.hpp"

// What can be said of floating-point outputs without the workload's own check.

namespace warpgauge::bench {

bool is_float_output(const BufferSpec& spec);

/// Throws WrongResult for a NaN or an infinity where `want` is well within its type's range.
/// Elements that still hold the `poison` are passed over.
void require_finite(std::span<const BufferSpec> buffers, const RawViews& got, const RawViews& want,
                    unsigned char poison);

/// A sentence for a diagnosis if `got` differs from `want` only by little, and otherwise nothing.
std::string precision_hint(std::span<const BufferSpec> buffers, const RawViews& got,
                           const RawViews& want);

}  // namespace warpgauge::bench
