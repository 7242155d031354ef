#include "problem/derived_check.hpp"

#include <algorithm>
#include <cmath>

#include "warpgauge/bench/random.hpp"
#include "warpgauge/reference/tolerance.hpp"

namespace warpgauge::bench {
namespace {

// With one sample of a normally distributed error, an equally good variant is past 16 times it in
// 4% of cases. With eight samples, that falls below one in a hundred million.
constexpr int nearby_inputs = 7;

// A double has 29 more bits than a float, so the same code errs that much less in it.
constexpr double double_error_per_float_error = 0x1p-29;

/// Scales each element by up to 1 part in 128, which makes every rounding fall afresh. Whole
/// numbers stay, since they may be indices or masks.
void jiggle(const Array& dense, Random& random) {
  if (!dense.element.is_floating()) return;
  random.each(dense.size(), [&](std::int64_t i, Dice& dice) {
    const double value = dense.real_at(i);
    if (value == std::floor(value)) return;
    dense.element.set_real(dense.at(i), value * dice.between(1 - 0x1p-7, 1));
  });
}

}  // namespace

DerivedCheck::DerivedCheck(const Problem& problem, std::vector<BufferSpec> buffers,
                           Reference reference, RawViews inputs, RawViews answer)
    : problem_(&problem),
      buffers_(std::move(buffers)),
      reference_(std::move(reference)),
      inputs_(std::move(inputs)),
      answer_(std::move(answer)),
      tolerances_(buffers_.size()) {
  widen(inputs_, answer_);
}

void DerivedCheck::widen(const RawViews& inputs, const RawViews& precise) {
  const HostCopies working = reference_(inputs, /*in_double=*/false);
  for (std::size_t i = 0; i < tolerances_.size(); ++i) {
    const BufferSpec& spec = buffers_[i];
    if (!spec.is_written() || !spec.element.is_floating()) continue;
    const Tolerance found = reference::derive_tolerance(
        elements_of(spec, working.views[i]), elements_of(spec, precise[i]),
        spec.element_bytes == sizeof(double) ? double_error_per_float_error : 1);
    tolerances_[i] = {std::max(tolerances_[i].absolute, found.absolute),
                      std::max(tolerances_[i].relative, found.relative), found.ulps};
  }
}

void DerivedCheck::sample_nearby_inputs() {
  Random random(1);
  for (int sample = 0; sample < nearby_inputs; ++sample) {
    const HostCopies nearby = changed_inputs(
        *problem_, inputs_, [&](std::size_t, const Array& dense) { jiggle(dense, random); });
    widen(nearby.views, reference_(nearby.views, /*in_double=*/true).views);
  }
  has_sampled_nearby_ = true;
}

void DerivedCheck::check(const RawViews& got, Checker& checker) {
  Checker attempt = checker;
  compare_outputs(buffers_, got, answer_, tolerances_, attempt);
  // The reference's error on one input can be small by luck, above all with few outputs. More
  // samples cost fourteen more runs of it, so they are only taken before an output is failed.
  if (attempt.passed() || has_sampled_nearby_) {
    checker = std::move(attempt);
    return;
  }
  sample_nearby_inputs();
  compare_outputs(buffers_, got, answer_, tolerances_, checker);
}

double DerivedCheck::absolute_tolerance() const {
  return std::ranges::max(tolerances_, {}, &Tolerance::absolute).absolute;
}

void compare_outputs(std::span<const BufferSpec> buffers, const RawViews& got, const RawViews& want,
                     std::span<const Tolerance> tolerances, Checker& checker) {
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const BufferSpec& spec = buffers[i];
    if (!spec.is_written() || spec.is_count) continue;
    if (spec.element.is_floating()) {
      checker.near_elements(elements_of(spec, got[i]), elements_of(spec, want[i]), tolerances[i]);
    } else {
      checker.exact_elements(elements_of(spec, got[i]), want[i].data);
    }
  }
}

}  // namespace warpgauge::bench
