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

bool is_short(int bits) { return bits < precision_named("f32").bits; }

void make_fractions(const Array& array) { scale(array, 0x1p-10, 0x1p-11); }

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
    : problem_(&problem), inputs_(std::move(inputs)), fewest_bits_(precision_named("f64").bits) {
  const Arrays arrays = dense_inputs(problem, inputs_);
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (!holds_fractions(arrays[i])) continue;
    movable_.push_back(i);
    fewest_bits_ = std::min(fewest_bits_, bits_of(arrays[i].element));
  }
  // A move must show in the inputs, in what TF32 makes of them, and in the outputs.
  int bits = std::min(fewest_bits_, precision_named("tf32").bits);
  for (const Array& output : outputs) {
    if (output.element.name() == "bf16") bits = std::min(bits, bits_of(output.element));
  }
  step_ = one_step(bits);
}

Contents NearbyInputs::moved(int number) const {
  return nudged(number, [this](int /*bits*/) { return step_; }, Nudge::Style::about_a_step);
}

Contents NearbyInputs::shrunk() const {
  return nudged(0, [this](int /*bits*/) { return -step_; }, Nudge::Style::one_step);
}

Contents NearbyInputs::with_ties_broken(int number) const {
  // Long moves reach past the error of a sum, and short ones flip one tie at a time.
  constexpr std::array steps_in_turn{32, 32, 8, 2};
  const int pair = number / 2;
  const auto step_for = [&](int bits) {
    const int steps = is_short(bits) ? 1 : steps_in_turn[pair % steps_in_turn.size()];
    return (number % 2 == 0 ? steps : -steps) * one_step(bits);
  };
  return nudged(pair, step_for, Nudge::Style::for_ties);
}

Contents NearbyInputs::as_fractions() const {
  return changed_inputs(*problem_, inputs_, [](std::size_t /*position*/, const Array& array) {
    make_fractions(array);
  });
}

int NearbyInputs::enough_for_ties() const {
  // In a short type, two equal values often make the same move.
  return is_short(fewest_bits_) || !exist() ? 48 : 12;
}

Contents NearbyInputs::nudged(int number, const std::function<double(int)>& step_for,
                              Nudge::Style style) const {
  Dice seeds(number);
  return changed_inputs(*problem_, inputs_, [&](std::size_t position, const Array& array) {
    if (style == Nudge::Style::for_ties && !exist() && array.element.is_floating()) {
      make_fractions(array);
    } else if (std::ranges::count(movable_, position) == 0) {
      return;
    }
    nudge(array, {step_for(bits_of(array.element)), seeds.bits(), style});
  });
}

}  // namespace warpgauge::bench
