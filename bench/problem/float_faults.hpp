#pragma once

#include <string>

#include "problem/output_errors.hpp"

// What can be said of floating-point outputs, whatever check they have.

namespace warpgauge::bench {

bool is_float_output(const BufferSpec& spec);

/// Throws WrongResult for a NaN or an infinity where `want` is well within its type's range.
/// Elements that still hold the `poison` are passed over.
void require_finite(const Arrays& got, const Arrays& want, std::optional<unsigned char> poison);

/// For the diagnosis of an output that has failed: a sentence that names a wrong factor, or the
/// precision that would pass it. There may be none.
std::string precision_hint(const OutputCheck& check, const OutputErrors& errors);

/// The same for a workload's own check, if `got` differs from `want` only by little.
std::string small_error_hint(std::span<const BufferSpec> buffers, const RawViews& got,
                             const RawViews& want);

}  // namespace warpgauge::bench
