#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace warpgauge::core {

/// A precision that can be allowed by name.
struct NamedPrecision {
  std::string_view name;
  std::string_view title;  // as a sentence has it
  int bits = 0;            // significant ones
};

/// From the most precise to the least.
inline constexpr std::array<NamedPrecision, 6> named_precisions{{{"f64", "float64", 53},
                                                                 {"f32", "float32", 24},
                                                                 {"tf32", "TF32", 11},
                                                                 {"f16", "float16", 11},
                                                                 {"bf16", "bfloat16", 8},
                                                                 {"fp8", "float8", 4}}};

/// A name that a later release has stored is its own title.
inline std::string_view precision_title(std::string_view name) {
  const auto* const found = std::ranges::find(named_precisions, name, &NamedPrecision::name);
  return found == named_precisions.end() ? name : found->title;
}

}  // namespace warpgauge::core
