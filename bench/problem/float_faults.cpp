#include "problem/float_faults.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "problem/diagnosis.hpp"

namespace warpgauge::bench {
namespace {

double value_at(const Checker::Elements& elements, std::int64_t i) {
  return elements.info.as_real(elements.at(i));
}

/// Near the end of a type's range, rounding alone can decide whether a result overflows.
bool is_well_in_range(const detail::ElementInfo& element, double value) {
  alignas(long double) std::array<std::byte, sizeof(long double)> larger{};
  element.set_real(larger.data(), 4 * value);
  return std::isfinite(element.as_real(larger.data()));
}

}  // namespace

bool is_float_output(const BufferSpec& spec) {
  return spec.is_written() && spec.element.is_floating();
}

void require_finite(std::span<const BufferSpec> buffers, const RawViews& got, const RawViews& want,
                    unsigned char poison) {
  for (std::size_t buffer = 0; buffer < got.size(); ++buffer) {
    const BufferSpec& spec = buffers[buffer];
    if (!is_float_output(spec)) continue;
    const Checker::Elements found = elements_of(spec, got[buffer]);
    const Checker::Elements wanted = elements_of(spec, want[buffer]);
    Finding finding;
    for (std::int64_t i = 0; i < found.size; ++i) {
      if (std::isfinite(value_at(found, i))) continue;
      const bool is_unwritten =
          std::count(found.at(i), found.at(i + 1), std::byte{poison}) == spec.element_bytes;
      if (!is_unwritten && is_well_in_range(spec.element, value_at(wanted, i))) {
        finding.wrong.add(i);
      }
    }
    if (finding.wrong.count == 0) continue;
    finding.size = found.size;
    finding.got = spec.element.text(found.at(finding.wrong.first));
    finding.wanted = "about " + spec.element.text(wanted.at(finding.wrong.first));
    throw WrongResult(diagnose(finding, spec));
  }
}

std::string precision_hint(std::span<const BufferSpec> buffers, const RawViews& got,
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
      const double error = std::abs(value_at(found, i) - value_at(wanted, i));
      if (!std::isfinite(error)) return {};
      largest_error = std::max(largest_error, error);
      largest_value = std::max(largest_value, std::abs(value_at(wanted, i)));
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
