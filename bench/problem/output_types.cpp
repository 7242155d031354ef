#include "problem/output_types.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "problem/case_failure.hpp"

namespace warpgauge::bench {
namespace {

/// Small inputs, such as scales, are often more precise than the data.
int bits_of_largest(const Arrays& inputs) {
  std::pair<std::int64_t, int> largest{-1, precision_named("f32").bits};
  for (const Array& input : inputs) {
    if (input.element.is_floating())
      largest = std::max(largest, {input.size(), bits_of(input.element)});
  }
  return largest.second;
}

bool is_fit(const ElementInfo& got, const ElementInfo& wanted, const ArrayTask& task,
            const Allowance& allowance) {
  if (got.name() == wanted.name()) return true;
  if (got.as_real == nullptr || wanted.as_real == nullptr) return false;
  // Integers must be exact, whatever type the variant returns them in. A user's check gets them in
  // the reference's type, where a wrong one could wrap around.
  if (!wanted.is_floating()) {
    return !task.check || (got.kind == wanted.kind && got.bytes < wanted.bytes);
  }
  const bool has_widened = bits_of(wanted) > bits_of_largest(task.inputs);
  if (!got.is_floating() || !has_widened || bits_of(got) > bits_of(wanted)) return false;

  int fewest = fewest_bits_among(task.inputs).value_or(precision_named("f32").bits);
  if (allowance.precision != nullptr) fewest = std::min(fewest, allowance.precision->bits);
  return task.check || allowance.tolerance || bits_of(got) >= fewest;
}

}  // namespace

std::optional<int> fewest_bits_among(const Arrays& inputs) {
  std::optional<int> fewest;
  for (const Array& input : inputs) {
    if (!input.element.is_floating()) continue;
    fewest = std::min(bits_of(input.element), fewest.value_or(bits_of(input.element)));
  }
  return fewest;
}

void require_fit_type(const Array& got, const Array& wanted, const ArrayTask& task,
                      const Allowance& allowance) {
  if (is_fit(got.element, wanted.element, task, allowance)) return;
  throw WrongResult(fmt::format("{} is {}, and the reference's is {}. If that is meant, have the "
                                "reference return that type",
                                got.name, got.element.name(), wanted.element.name()),
                    Cause::wrong_type);
}

}  // namespace warpgauge::bench
