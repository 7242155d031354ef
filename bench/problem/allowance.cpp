#include "problem/allowance.hpp"

#include <algorithm>
#include <cmath>

#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {
namespace {

double share_for(int bits, double short_roundings) {
  // Sums are kept in float32 or float64, so these types gather many roundings.
  constexpr double roundings_in_sums = 64;
  return std::ldexp(is_short(bits) ? short_roundings : roundings_in_sums, -bits);
}

}  // namespace

const NamedPrecision& precision_named(std::string_view name) {
  return find_named(named_precisions, "precision", name);
}

const NamedPrecision& precision_like(double bits, const ElementInfo& output) {
  // A long sum in float32 keeps 16 bits, and one of TF32's products up to 15.
  if (bits > 38) return precision_named("f64");
  if (bits > 15.75) return precision_named("f32");
  if (bits > 8.75) return precision_named(output.name() == "f16" ? "f16" : "tf32");
  return precision_named(bits > 5.5 ? "bf16" : "fp8");
}

int bits_of(const ElementInfo& element) { return 1 - std::ilogb(element.ulp_at(1)); }

bool is_short(int bits) { return bits < precision_named("f32").bits; }

double least_normal_of(const ElementInfo& element) { return element.ulp_at(0) / element.ulp_at(1); }

ErrorBar bar_for(const ElementInfo& output, const NamedPrecision* allowed) {
  // A float8 output is only stored in that type.
  const int bits = std::max(bits_of(output), precision_named("bf16").bits);
  // Tensor cores may cut float32 to TF32 where the reference rounds it, which triples the error.
  ErrorBar bar{share_for(bits, 0.85), is_short(bits) ? 2 : 3.5};
  if (allowed != nullptr)
    bar.of_yardstick = std::max(bar.of_yardstick, share_for(allowed->bits, 2));
  return bar;
}

}  // namespace warpgauge::bench
