#include "problem/hard_input.hpp"

#include <algorithm>

#include "problem/array_changes.hpp"
#include "problem/hard_draws.hpp"
#include "problem/scans.hpp"
#include "problem/slack.hpp"
#include "problem/structure.hpp"

namespace warpgauge::bench {
namespace {

void magnify(const Array& array, const detail::Draws& draws) {
  const ValueRange range = finite_range(array);
  if (!array.element.is_floating()) return;
  respread(array, [&](double place) { return draws.real(range.low, range.high, place); });
}

/// The changes that a caller's own arrays get under that stress.
std::vector<const ArrayChange*> changes_of(Stress stress) {
  std::vector<const ArrayChange*> found;
  for (const ArrayChange& change : all_changes()) {
    if (change.stress == stress_name(stress)) found.push_back(&change);
  }
  return found;
}

Contents inputs_with(const ArrayChange& change, const Dataset& plain, const Domain& domain) {
  const Arrays before = dense_inputs(plain.problem(), plain.inputs());
  const auto choices = change.choices(before, std::vector(before.size(), Role::input));
  const Arrays after =
      choices.empty() ? before : changed({before}, change, choices.front(), domain).arrays;
  return changed_inputs(plain.problem(), plain.inputs(),
                        [&](std::size_t i, const Array& array) { store(after[i], array); });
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

int value_forms(Stress stress) {
  if (stress == Stress::magnitude) return magnitude_forms;
  return static_cast<int>(changes_of(stress).size());
}

Dataset hardened(const Dataset& plain, const Hardness& hardness) {
  const Problem& problem = plain.problem();
  const bool redraws = hardness.stress == Stress::ties || hardness.stress == Stress::magnitude;
  const ArrayChange& change =
      *changes_of(hardness.stress)[hardness.form % value_forms(hardness.stress)];
  Contents inputs =
      redraws ? hard_inputs(plain, hardness) : inputs_with(change, plain, hardness.domain);
  if (same_contents(dense_inputs(problem, inputs.views), dense_inputs(problem, plain.inputs()))) {
    throw Unsupported("it changes no number of this input");
  }
  try {
    if (hardness.check_input) hardness.check_input(inputs.views);
  } catch (const UsageError& refusal) {
    throw Unsupported(std::string("the workload refuses this input: ") + refusal.what());
  }
  if (hardness.stress == Stress::magnitude) return plain.with(std::move(inputs), Demand::finite);
  Dataset hard = redraws ? plain.with(std::move(inputs), Demand::same_ties)
                         : plain.with(std::move(inputs), change.demand, slacks_for(plain));
  if (hard.demand() != Demand::nans && !std::ranges::all_of(hard.answer().outputs(), is_finite)) {
    throw Unsupported("the reference has no finite answer for this input");
  }
  return hard;
}

}  // namespace warpgauge::bench
