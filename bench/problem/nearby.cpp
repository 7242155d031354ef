#include "problem/nearby.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "problem/allowance.hpp"
#include "problem/scans.hpp"
#include "warpgauge/bench/random.hpp"

namespace warpgauge::bench {
namespace {

/// The most that one step of such a type is, as a share of the value.
double one_step(int bits) { return std::ldexp(2, -bits); }

int fewest_bits_among(const Arrays& arrays) {
  int fewest = precision_named("f64").bits;
  for (const Array& array : arrays) {
    if (array.element.is_floating()) fewest = std::min(fewest, bits_of(array.element));
  }
  return fewest;
}

}  // namespace

std::optional<Arrays> attempt(const ReferenceIn& reference, Precision precision,
                              const RawViews& inputs) try {
  return reference(precision, inputs);
} catch (const Interrupted&) {
  throw;
} catch (const std::exception&) {
  return std::nullopt;
}

NearbyInputs::NearbyInputs(const Problem& problem, RawViews inputs, const Arrays& outputs)
    : problem_(&problem), inputs_(std::move(inputs)) {
  const Arrays arrays = dense_inputs(problem, inputs_);
  Arrays movable;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (!holds_fractions(arrays[i])) continue;
    movable_.push_back(i);
    movable.push_back(arrays[i]);
  }
  fewest_bits_ = fewest_bits_among(exist() ? movable : arrays);
  // A move must show in the inputs, in what TF32 makes of them, and in the outputs.
  int bits = std::min(fewest_bits_, precision_named("tf32").bits);
  for (const Array& output : outputs) {
    if (output.element.name() == "bf16") bits = std::min(bits, bits_of(output.element));
  }
  step_ = one_step(bits);
}

Contents NearbyInputs::moved(int number) const {
  return nudged(number, step_, Nudge::Style::about_a_step);
}

Contents NearbyInputs::shrunk() const { return nudged(0, -step_, Nudge::Style::one_step); }

Contents NearbyInputs::nudged(int number, double step, Nudge::Style style) const {
  Dice seeds(number);
  return changed_inputs(*problem_, inputs_, [&](std::size_t position, const Array& array) {
    if (can_move(position)) nudge(array, {step, seeds.bits(), style});
  });
}

bool NearbyInputs::can_move(std::size_t position) const {
  return std::ranges::count(movable_, position) > 0;
}

void NearbyInputs::loosen(const Array& array) const {
  if (!array.element.is_floating()) return;
  if (!exist()) scale(array, 0x1p-10);
  replace_zeros(array, 2 * least_normal_of(array.element));
}

Contents NearbyInputs::loosened() const {
  return changed_inputs(*problem_, inputs_,
                        [this](std::size_t /*position*/, const Array& array) { loosen(array); });
}

Contents NearbyInputs::with_ties_broken(int number, bool loosens) const {
  // Long moves reach past the error of a sum, and short ones flip one tie at a time.
  constexpr std::array steps_in_turn{32, 32, 8, 2};
  const int pair = number / 2;
  Dice seeds(pair);
  const Arrays given = problem_->input_arrays(inputs_);
  return changed_inputs(*problem_, inputs_, [&](std::size_t position, const Array& array) {
    const bool may_hold_indices = !given[position].has_gradient;
    if (!array.element.is_floating() || (may_hold_indices && exist() && !can_move(position)))
      return;
    if (loosens) loosen(array);
    const int bits = bits_of(array.element);
    const int steps = is_short(bits) ? 1 : steps_in_turn[pair % steps_in_turn.size()];
    nudge(array, {(number % 2 == 0 ? steps : -steps) * one_step(bits), seeds.bits(),
                  Nudge::Style::for_ties, may_hold_indices});
  });
}

double NearbyInputs::least_jump(const ElementInfo& output) const {
  if (!output.is_floating() || !is_short(fewest_bits_)) return 0;
  const bool is_fine = fewest_bits_ >= std::max(bits_of(output), precision_named("bf16").bits);
  return is_fine ? 0 : 32 * one_step(fewest_bits_);
}

int NearbyInputs::enough_for_ties() const {
  // In a short type, two equal values often make the same move.
  return is_short(fewest_bits_) ? 48 : 12;
}

}  // namespace warpgauge::bench
