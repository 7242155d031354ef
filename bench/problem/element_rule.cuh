#pragma once

#include <cfloat>

#include "problem/numbers.cuh"
#include "problem/output_errors.hpp"

namespace warpgauge::bench {

/// How many times its typical error one element may have.
inline constexpr double most_for_one = 8;

/// It is several times as quick as the host's `hypot`, and no square overflows either.
__host__ __device__ inline double hypotenuse(double first, double second) {
  const double larger = std::abs(std::abs(first) > std::abs(second) ? first : second);
  if (larger == 0) return 0;
  const double ratio = (std::abs(first) > std::abs(second) ? second : first) / larger;
  return larger * std::sqrt(1 + ratio * ratio);
}

/// What rounding to a floating-point type can cost.
struct TypeLimits {
  TypeLimits() = default;
  explicit TypeLimits(const ElementInfo& element)
      : step_at_one(element.ulp_at(1)), least_normal(least_normal_of(element)) {
    // In an IEEE format the exponents reach one further up than down. e4m3 has no infinity.
    largest = element.name() == "e4m3" ? 448 : 2 / least_normal * (2 - step_at_one);
  }

  __host__ __device__ double step_at(double value) const {
    std::uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits &= 0x7ffULL << 52;  // Only the exponent stays.
    double power_of_two = 0;
    memcpy(&power_of_two, &bits, sizeof bits);
    return step_at_one * (power_of_two > least_normal ? power_of_two : least_normal);
  }

  double step_at_one = 0;
  double least_normal = 0;
  double largest = 0;
};

/// The rule by which each element is judged, on the host and on the GPU.
/// docs/reference/tolerances.md says it in words.
class ElementRule {
 public:
  explicit ElementRule(const OutputCheck& check)
      : got(check.got),
        exact(check.allowance.tolerance ? check.right->as_given : check.right->exact),
        as_given_(check.right->as_given),
        in_float_(check.right->in_float),
        spread_(reinterpret_cast<const double*>(check.right->spread.data)),
        noise_(reinterpret_cast<const double*>(check.right->noise.data)),
        own_error_(reinterpret_cast<const double*>(check.right->own_error.data)),
        marks_(reinterpret_cast<const ElementMark*>(check.marks.data)),
        long_axes_(check.got),
        is_real_(check.right->as_given.element.is_floating()),
        is_half_(check.got.element.name() == "f16"),
        is_given_(check.allowance.tolerance.has_value()),
        lacks_spread_(check.right->samples == 0 && check.right->has_no_samples_to_come),
        given_(check.allowance.tolerance.value_or(Tolerance{})),
        slack_(check.slack),
        spread_weight_(1 / std::sqrt(std::max(1, check.right->samples))),
        noise_weight_(1 / std::sqrt(check.right->samples + 1)) {
    if (!is_real_) return;
    limits = TypeLimits(check.got.element);
    bar_ = bar_for(check.got.element, check.allowance.precision);
    // A double has 29 more bits than a float, so the same code errs that much less in it.
    if (bar_.of_yardstick < FLT_EPSILON) float_error_weight_ = 0x1p-29;
  }

  __host__ __device__ bool is_real() const { return is_real_; }
  /// Whether the elements' errors are also judged together.
  __host__ __device__ bool is_pooled() const { return is_real_ && !is_given_; }

  /// The element's size, and how far it moves when each input moves by its own size.
  __host__ __device__ double yardstick(std::int64_t i) const {
    return std::abs(exact[i]) + spread(i);
  }

  /// The root mean square of what the reference itself is off by, here and on nearby inputs.
  __host__ __device__ double reference_error(std::int64_t i) const {
    if (own_error_ != nullptr) return own_error_[i];
    const double right = exact[i];
    const double in_float = std::isfinite(in_float_[i]) ? std::abs(in_float_[i] - right) : 0;
    const double as_given = std::isfinite(as_given_[i]) ? std::abs(as_given_[i] - right) : 0;
    const double nearby = noise_ == nullptr ? 0 : float_error_weight_ * noise_[i];
    return noise_weight_ * hypotenuse(std::fmax(float_error_weight_ * in_float, as_given), nearby);
  }

  /// The typical error that it may have, or with a given tolerance, the largest.
  __host__ __device__ double allowed(std::int64_t i) const {
    if (!is_real_ || !std::isfinite(exact[i])) return 0;
    if (is_given_) {
      return given_.absolute + given_.relative * std::abs(exact[i]) +
             given_.ulps * limits.step_at(exact[i]);
    }
    return hypotenuse(bar_.of_yardstick * (yardstick(i) + limits.least_normal),
                      bar_.of_reference * reference_error(i)) +
           slack_.share * yardstick(i) + slack_.floor;
  }

  /// The same if its right value were another.
  __host__ __device__ double allowed_around(std::int64_t i, double value) const {
    return allowed(i) + bar_.of_yardstick * std::abs(value);
  }

  /// How far `values[i]` is off, beyond what storing it costs. It is infinite for a wrong integer,
  /// and for a NaN or an infinity on one side only.
  __host__ __device__ double error(const Numbers& values, std::int64_t i) const {
    if (values.equals(as_given_, i) || values.equals(exact, i)) return 0;
    if (!is_real_) return HUGE_VAL;
    if (is_pooled() && float_error_weight_ == 1 && values.equals(in_float_, i)) return 0;
    const double right = exact[i];
    double value = values[i];
    if (std::isnan(value) || !std::isfinite(right)) return HUGE_VAL;
    // An overflow stands for any value past the type's range.
    if (std::isinf(value)) value = std::copysign(std::fmax(limits.largest, std::abs(right)), value);
    if (is_given_) return std::abs(value - right);
    // GPUs may flush what is below float32's normal numbers to zero.
    const double storing =
        std::fmax(limits.step_at(right) / 2, std::fmin(limits.least_normal, double{FLT_MIN}));
    return std::fmax(std::abs(value - right) - storing, 0.0);
  }

  /// The variant's error there, in units of `allowed`.
  __host__ __device__ double share(std::int64_t i) const {
    if (marks_ != nullptr && marks_[i] == ElementMark::tie) return 0;
    // No arithmetic makes this NaN of float16's, which is also a poison.
    if (is_half_ && got.is_filled_with(i, 0x7f) && !as_given_.is_filled_with(i, 0x7f))
      return HUGE_VAL;
    const double found = error(got, i);
    if (found == 0) return 0;
    const double own = found / allowed(i);
    // A zero such as x - x does not move, though a kernel may well work it out with roundings.
    const bool has_no_scale = is_pooled() && (lacks_spread_ || yardstick(i) == 0);
    return own > 1 && has_no_scale && neighbours_allow(i, found) ? 1 : own;
  }

  /// Whether its error is within `most` of its neighbours' allowances. An element that is small by
  /// chance has a tiny one of its own.
  __host__ __device__ bool is_excused(std::int64_t i, double most) const {
    const double found = error(got, i);
    return is_pooled() && found > 0 && neighbours_allow(i, found / most);
  }

  __host__ __device__ bool is_far_off(std::int64_t i) const {
    return !(share(i) <= limit() || is_excused(i, limit()));
  }

  /// The share above which an element is wrong by itself.
  __host__ __device__ double limit() const { return is_pooled() ? most_for_one : 1; }

  Numbers got;
  Numbers exact;
  TypeLimits limits;

 private:
  __host__ __device__ double spread(std::int64_t i) const {
    return spread_ == nullptr ? 0 : spread_weight_ * spread_[i];
  }

  /// Whether most of the nearest elements would allow that error, along every long dimension. So a
  /// row or a column of small values is never excused by the large ones beside it.
  __host__ __device__ bool neighbours_allow(std::int64_t i, double found) const {
    constexpr std::int64_t reach = 16;
    constexpr std::int64_t shortest = 8;
    // A mask's huge filler does not move with the inputs, and so lends no more than this.
    const double most_lent = most_for_one * allowed(i);
    bool has_majority = false;
    for (int dimension = 0; dimension < long_axes_.count; ++dimension) {
      const auto [extent, stride] = long_axes_.axes[dimension];
      if (extent < shortest) continue;
      const std::int64_t here = i / stride % extent;
      int lead = 0;
      for (std::int64_t at = here < reach ? 0 : here - reach; at < extent && at <= here + reach;
           ++at) {
        const std::int64_t j = i + (at - here) * stride;
        if (j == i || !(yardstick(j) > 0 && yardstick(j) < HUGE_VAL)) continue;
        const double moves = lacks_spread_ ? std::abs(exact[j]) : spread(j);
        const double lent = std::fmax(bar_.of_yardstick * moves, std::fmin(allowed(j), most_lent));
        if (found <= lent) {
          ++lead;
        } else if (found > allowed(j)) {
          --lead;
        }
      }
      if (lead < 0) return false;
      has_majority = has_majority || lead > 0;
    }
    return has_majority;
  }

  Numbers as_given_;
  Numbers in_float_;
  const double* spread_;
  const double* noise_;
  const double* own_error_;
  const ElementMark* marks_;
  LongAxes long_axes_;
  bool is_real_;
  bool is_half_;
  bool is_given_;
  bool lacks_spread_;  // No input could move, so the neighbours' sizes stand in.
  Tolerance given_;
  Slack slack_;
  ErrorBar bar_;
  double spread_weight_;
  double noise_weight_;
  double float_error_weight_ = 1;
};

}  // namespace warpgauge::bench
