#include "problem/output_types.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "problem/case_failure.hpp"

namespace warpgauge::bench {
namespace {

bool is_fit(const ElementInfo& got, const ElementInfo& wanted, const ArrayTask& task,
            const Allowance& allowance) {
  if (got.name() == wanted.name()) return true;
  if (got.as_real == nullptr || wanted.as_real == nullptr) return false;
  // Integers must be exact, whatever type the variant returns them in. A user's check gets them in
  // the reference's type, where a wrong one could wrap around.
  if (!wanted.is_floating()) {
    return !task.check || (got.kind == wanted.kind && got.bytes < wanted.bytes);
  }
  int fewest = bits_of_data(task.inputs());
  const bool has_widened = bits_of(wanted) > fewest;
  if (!got.is_floating() || !has_widened || bits_of(got) > bits_of(wanted)) return false;

  if (allowance.precision != nullptr) fewest = std::min(fewest, allowance.precision->bits);
  return task.check || allowance.tolerance || bits_of(got) >= fewest;
}

}  // namespace

int bits_of_data(const Arrays& inputs) {
  int bits = precision_named("f32").bits;
  std::ptrdiff_t most_dimensions = -1;
  for (const Array& input : inputs) {
    const auto dimensions =
        std::ranges::count_if(input.axes, [](const Shape::Axis& axis) { return axis.extent > 1; });
    if (!input.element.is_floating() || dimensions <= most_dimensions) continue;
    most_dimensions = dimensions;
    bits = bits_of(input.element);
  }
  return bits;
}

Array with_scalar_narrowed(const Array& got, const Array& wanted) {
  const bool is_python_float = got.axes.empty() && got.element.name() == "f64";
  return is_python_float && wanted.element.is_floating() ? converted(got, wanted.element) : got;
}

void require_fit_type(const Array& got, const Array& wanted, const ArrayTask& task,
                      const Allowance& allowance) {
  // Compiled code has no choice of types: its caller has declared them.
  if (task.has_one_precision || is_fit(got.element, wanted.element, task, allowance)) return;
  throw WrongResult(fmt::format("{} is {}, and the reference's is {}. If that is meant, have the "
                                "reference return that type",
                                got.name, got.element.name(), wanted.element.name()),
                    Cause::wrong_type);
}

}  // namespace warpgauge::bench
