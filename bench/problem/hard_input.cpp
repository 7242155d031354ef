#include "problem/hard_input.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "problem/hard_draws.hpp"
#include "problem/scans.hpp"
#include "problem/structure.hpp"

namespace warpgauge::bench {
namespace {

/// Where the value lies in the range, in [0, 1).
double place_in(const ValueRange& range, double value) {
  const double half_width = range.high / 2 - range.low / 2;  // The whole could overflow.
  return half_width > 0 ? std::min((value / 2 - range.low / 2) / half_width, 1 - 0x1p-53) : 0;
}

/// Zeros and infinities may be padding or a mask.
bool is_ordinary(double value) { return std::isfinite(value) && value != 0; }

/// Each element takes the first value in its part of the range, so no new value appears. A part
/// does not reach across zero.
void coarsen(const Array& array) {
  const ValueRange range = finite_range(array);
  std::array<std::array<std::optional<long double>, coarse_levels>, 2> firsts{};
  for (std::int64_t i = 0; i < array.size(); ++i) {
    const double value = array.real_at(i);
    if (!is_ordinary(value)) continue;
    const auto level = static_cast<std::size_t>(place_in(range, value) * coarse_levels);
    std::optional<long double>& first = firsts[value < 0 ? 0 : 1][level];
    first = first.value_or(array.exact_at(i));
    array.set_exact(i, *first);
  }
}

void magnify(const Array& array, const detail::Draws& draws) {
  const ValueRange range = finite_range(array);
  parallel_for(array.size(), [&](std::int64_t i) {
    const double value = array.real_at(i);
    if (!is_ordinary(value)) return;
    array.element.set_real(array.at(i), draws.real(range.low, range.high, place_in(range, value)));
  });
}

Contents hard_inputs(const Dataset& plain, const Hardness& hardness) {
  const Problem& problem = plain.problem();
  const std::unique_ptr<detail::Draws> draws = hard_draws(problem, hardness);
  // Starting from a copy, the bytes that a generator never writes stay as they were.
  const Contents redrawn = changed_inputs(problem, plain.inputs(), [](auto, const auto&) {});
  if (hardness.redraw) hardness.redraw(redrawn.views, *draws);

  const Arrays before = dense_inputs(problem, plain.inputs());
  const bool magnifies = hardness.stress == Stress::magnitude;
  return changed_inputs(problem, redrawn.views, [&](std::size_t position, const Array& array) {
    // An integer that was made from a scaled draw may be an index, now out of range.
    if (magnifies && array.element.as_integer != nullptr) return store(before[position], array);
    if (array.element.as_real == nullptr || !same_contents({array}, {before[position]})) return;
    if (!magnifies && !may_repeat_values(before[position], before)) return;
    const Array changed = on_host(dense_copy(array));
    magnifies ? magnify(changed, *hard_draws(problem, hardness)) : coarsen(changed);
    store(changed, array);
  });
}

}  // namespace

Dataset hardened(const Dataset& plain, const Hardness& hardness) {
  const Problem& problem = plain.problem();
  Contents inputs = hard_inputs(plain, hardness);
  if (same_contents(dense_inputs(problem, inputs.views), dense_inputs(problem, plain.inputs()))) {
    throw Unsupported("it changes no number of this input");
  }
  try {
    if (hardness.check_input) hardness.check_input(inputs.views);
  } catch (const UsageError& refusal) {
    throw Unsupported(std::string("the workload refuses this input: ") + refusal.what());
  }
  if (hardness.stress == Stress::magnitude) return plain.with(std::move(inputs), Demand::finite);
  Dataset tied = plain.with(std::move(inputs), Demand::same_ties);
  if (!std::ranges::all_of(tied.answer().outputs(), is_finite)) {
    throw Unsupported("the reference has no finite answer for this input");
  }
  return tied;
}

}  // namespace warpgauge::bench
