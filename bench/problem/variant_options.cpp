#include "problem/variant_options.hpp"

#include <fmt/format.h>

#include "problem/allowance.hpp"
#include "warpgauge/core/figures.hpp"
#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {

void require_sound_options(const std::string& variant, const VariantOptions& options) {
  if (!options.arithmetic.empty()) {
    find_named(core::arithmetic_ceilings, "arithmetic", options.arithmetic);
  }
  if (!options.tolerance.empty()) precision_named(options.tolerance);
  constexpr std::int64_t alignment_of_buffers = 256;
  if (options.aligned_to < 1 || alignment_of_buffers % options.aligned_to != 0) {
    throw UsageError(fmt::format("the variant {} is aligned_to {}; give a power of two up to {}",
                                 variant, options.aligned_to, alignment_of_buffers));
  }
}

}  // namespace warpgauge::bench
