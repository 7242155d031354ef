#include "problem/float_faults.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "problem/diagnosis.hpp"
#include "problem/scans.hpp"

namespace warpgauge::bench {
namespace {

double real_at(const Checker::Elements& elements, std::int64_t i) {
  return elements.info.as_real(elements.at(i));
}

}  // namespace

bool is_float_output(const BufferSpec& spec) {
  return spec.is_written() && spec.element.is_floating();
}

void require_finite(const Arrays& got, const Arrays& want, std::optional<unsigned char> poison) {
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (!got[i].element.is_floating() || !want[i].element.is_floating()) continue;
    const RightOutput right{want[i], want[i], want[i]};
    const Finding finding = find_overflows(
        {.got = in_memory(got[i], want[i].memory), .right = &right, .poison = poison});
    if (finding.wrong.count > 0) throw WrongResult(diagnose(finding, got[i].spec(Role::output)));
  }
}

std::string precision_hint(const OutputCheck& check, const OutputErrors& errors) {
  constexpr double coarse = 0x1p-8;
  const double most_own_error = check.right->most_own_error;
  if (most_own_error > coarse &&
      relative_distance(check.right->exact, check.got) < most_own_error) {
    return ". The reference's own roundings could add up to that. If it adds many floats in one "
           "loop, keep that sum in a double";
  }
  // Cutting values short shrinks them a little, but no rounding makes them all larger.
  constexpr double most_cut = 0x1p-8;
  const double factor = errors.factor.value_or(1);
  if (factor > 1 || (factor < 1 - most_cut && std::abs(factor) > most_cut)) {
    const int digits = std::max(3, 2 - static_cast<int>(std::log10(std::abs(factor - 1)) - 0.5));
    return fmt::format(". The values are about {:.{}g} times the right ones", factor, digits);
  }
  // On a varied input, the example has shown that precision is not the trouble.
  if (!errors.fail_together || check.slack.share > 0) return {};
  const std::string_view twin_to_skip = check.got.element.name() == "f16" ? "tf32" : "f16";
  const int most_bits = precision_like(errors.bits, check.got.element).bits;
  for (const NamedPrecision& precision : named_precisions) {
    if (precision.bits > most_bits || precision.name == twin_to_skip) continue;
    OutputCheck relaxed = check;
    relaxed.allowance.precision = &precision;
    if (!measure_errors(relaxed).passed()) continue;
    // Errors that are far from the typical ones of that precision have another cause.
    if (errors.bits > precision.bits + 6 || errors.bits < precision.bits - 1.5) return {};
    return fmt::format(
        ". Its arithmetic behaves like {}, with about {:.0f} bits, or else it misses a few terms "
        "or approximates a function. "
        "If that precision is meant, allow it with tolerance = \"{}\"",
        precision.title, errors.bits, precision.name);
  }
  return {};
}

std::string small_error_hint(std::span<const BufferSpec> buffers, const RawViews& got,
                             const RawViews& want) {
  constexpr double small_error = 0.02;
  constexpr std::int64_t most_elements = 1 << 26;  // More would hold up the verdict.
  double worst = 0;
  for (std::size_t buffer = 0; buffer < got.size(); ++buffer) {
    const BufferSpec& spec = buffers[buffer];
    if (!spec.is_written()) continue;
    if (!spec.element.is_floating()) {
      const std::int64_t bytes = got[buffer].size * spec.element_bytes;
      if (same_bytes(got[buffer].data, want[buffer].data, bytes)) continue;
      return {};
    }
    const Checker::Elements found = elements_of(spec, got[buffer]);
    const Checker::Elements wanted = elements_of(spec, want[buffer]);
    if (found.size > most_elements) return {};
    double largest_value = 0;
    double largest_error = 0;
    for (std::int64_t i = 0; i < found.size; ++i) {
      const double error = std::abs(real_at(found, i) - real_at(wanted, i));
      if (!std::isfinite(error)) return {};
      largest_error = std::max(largest_error, error);
      largest_value = std::max(largest_value, std::abs(real_at(wanted, i)));
    }
    if (largest_error > small_error * largest_value) return {};
    if (largest_error > 0) worst = std::max(worst, largest_error / largest_value);
  }
  if (worst == 0) return {};
  return fmt::format(
      ". No error is over {:.1e} of the largest value, so a few terms are missing or precision is "
      "lost: look for half, TF32, fast math or a narrow accumulator",
      worst);
}

}  // namespace warpgauge::bench
