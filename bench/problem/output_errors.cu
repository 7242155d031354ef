#include "problem/element_rule.cuh"
#include "problem/elementwise.cuh"
#include "problem/output_errors.hpp"
#include "problem/scans.hpp"

namespace warpgauge::bench {
namespace {

struct ErrorSums {
  double worst_share = 0;
  // The rest are over the elements that are neither zero by construction nor lost to underflow.
  double count = 0;
  double share_squares = 0;
  double allowed = 0;
  double error_roots = 0;  // in yardsticks
  // A least-squares fit of the errors to the right values, both in units of what is allowed.
  double error_by_value = 0;
  double value_squares = 0;
  double error_squares = 0;

  __host__ __device__ void operator+=(const ErrorSums& more) {
    if (more.worst_share > worst_share) worst_share = more.worst_share;
    count += more.count;
    share_squares += more.share_squares;
    allowed += more.allowed;
    error_roots += more.error_roots;
    error_by_value += more.error_by_value;
    value_squares += more.value_squares;
    error_squares += more.error_squares;
  }
};

struct ErrorTerms {
  ElementRule rule;

  __host__ __device__ ErrorSums operator()(std::int64_t i) const {
    const double share = rule.share(i);
    ErrorSums terms{.worst_share = std::isnan(share) ? HUGE_VAL : share};
    if (!rule.is_real()) return terms;
    const double yardstick = rule.yardstick(i);
    if (!std::isfinite(yardstick) || (share == 0 && yardstick < rule.limits.least_normal)) {
      return terms;
    }
    const double allowed = rule.allowed(i);
    const double error = rule.got[i] - rule.exact[i];
    terms.count = 1;
    terms.share_squares = std::fmin(share * share, most_for_one * most_for_one);
    terms.allowed = allowed;
    if (!std::isfinite(error)) return terms;
    // Where the answer is zero, even float64 leaves noise, which says nothing of the variant.
    const double scale = yardstick + rule.reference_error(i);
    terms.error_roots = std::sqrt(std::fmin(std::abs(error) / scale, 1.0));
    if (allowed == 0) return terms;
    const double scaled_error = error / allowed;
    const double scaled_value = rule.exact[i] / allowed;
    terms.error_by_value = scaled_error * scaled_value;
    terms.value_squares = scaled_value * scaled_value;
    terms.error_squares = scaled_error * scaled_error;
    return terms;
  }
};

/// The largest share, where one that the neighbours excuse counts as the least that they excuse.
struct WorstShare {
  double share = 0;

  __host__ __device__ void operator+=(const WorstShare& other) {
    if (other.share > share) share = other.share;
  }
};

constexpr int unremarkable_share = 2;

struct ExcusedShare {
  ElementRule rule;

  __host__ __device__ WorstShare operator()(std::int64_t i) const {
    const double share = rule.share(i);
    for (int most = unremarkable_share; most <= most_for_one; most *= 2) {
      if (share <= most || rule.is_excused(i, most)) return {std::fmin(share, double(most))};
    }
    return {HUGE_VAL};
  }
};

/// The root mean square of few errors is high by luck more often.
double limit_for_mean(double count) { return 1 + 3 / std::sqrt(count); }

double mean_share(const ErrorSums& sums) {
  if (sums.count == 0) return 0;
  return std::sqrt(sums.share_squares / sums.count) / limit_for_mean(sums.count);
}

/// The mean of the errors' roots is hardly moved by a few large ones. The offset makes a product of
/// rounded inputs read as the bits that they were rounded to.
double bits_in(const ErrorSums& sums, const ElementInfo& output) {
  constexpr double offset = 2.5;
  const double bits = -2 * std::log2(sums.error_roots / sums.count) - offset;
  return std::clamp<double>(bits, 1, bits_of(output));
}

enum class Blame { for_errors, for_errors_in_poison, for_overflows };

struct BlamedIndex {
  ElementRule rule;
  Blame blame;
  double limit;
  int poison;  // negative if there is none

  __host__ __device__ bool is_blamed(std::int64_t i) const {
    if (blame == Blame::for_overflows) {
      // Near the end of a type's range, rounding alone can decide whether a result overflows.
      return !std::isfinite(rule.got[i]) && !rule.got.is_filled_with(i, poison) &&
             4 * std::abs(rule.exact[i]) <= rule.limits.largest;
    }
    if (blame == Blame::for_errors_in_poison && !rule.got.is_filled_with(i, poison)) return false;
    if (rule.share(i) <= limit) return false;
    // Neighbours cannot excuse errors that are too large together.
    return limit != rule.limit() || !rule.is_excused(i, limit);
  }

  __host__ __device__ IndexPattern operator()(std::int64_t i) const {
    return is_blamed(i) ? IndexPattern{.count = 1, .first = i, .last = i} : IndexPattern{};
  }
};

IndexPattern blamed(const OutputCheck& check, Blame blame, double limit = 0) {
  const BlamedIndex index{ElementRule(check), blame, limit, check.poison ? *check.poison : -1};
  return sum_over<IndexPattern>(check.got.memory, check.got.size(), index);
}

std::string text_at(const Array& array, std::int64_t i) {
  const Array element = on_host(array.part({i, 1}));
  return array.element.text != nullptr
             ? array.element.text(element.data)
             : bytes_text({element.data, static_cast<std::size_t>(element.bytes())});
}

struct AllowedAt {
  ElementRule rule;
  std::int64_t index;

  __host__ __device__ double operator()(std::int64_t /*only*/) const { return rule.allowed(index); }
};

}  // namespace

void RightOutput::estimate_own_error(const Array& up, const Array& down) {
  own_error = zeros_like(exact, detail::element_info<double>());
  most_own_error = relative_distance(up, down) / 2;
  const ElementRule rule({.got = as_given, .right = this});
  const Numbers highest(up);
  const Numbers lowest(down);
  const double step_at_one = std::fmin(rule.limits.step_at_one, FLT_EPSILON);
  auto* const errors = reinterpret_cast<double*>(own_error.data);
  for_each_index(exact.memory, exact.size(), [=] __host__ __device__(std::int64_t i) {
    // Each rounding adds one step to the width, and a twelfth of its square to the variance.
    const double width = std::abs(highest[i] - lowest[i]);
    const double by_chance = std::sqrt(width / 12) * std::sqrt(step_at_one * rule.yardstick(i));
    // Terms too small to count are all lost the same way, which puts the result off the middle. So
    // does a long sum that drifts into other powers of two, so only a little of that is believed.
    const double off_middle = std::abs(highest[i] / 2 + lowest[i] / 2 - rule.exact[i]);
    const double error = hypotenuse(by_chance, std::fmin(off_middle / 8, 4 * by_chance));
    if (std::isfinite(error)) errors[i] = error;
  });
}

void RightOutput::add_sample(const Array& nearby_exact, const Array& nearby_in_float, double step) {
  if (samples++ == 0) {
    spread = zeros_like(exact, detail::element_info<double>());
    noise = zeros_like(exact, detail::element_info<double>());
  }
  const Numbers here(exact);
  const Numbers there(nearby_exact);
  const Numbers rough(nearby_in_float);
  auto* const spreads = reinterpret_cast<double*>(spread.data);
  auto* const noises = reinterpret_cast<double*>(noise.data);
  for_each_index(exact.memory, exact.size(), [=] __host__ __device__(std::int64_t i) {
    const double move = (there[i] - here[i]) / step;
    const double error = rough[i] - there[i];
    if (std::isfinite(move)) spreads[i] = hypotenuse(spreads[i], move);
    if (std::isfinite(error)) noises[i] = hypotenuse(noises[i], error);
  });
}

OutputErrors measure_errors(const OutputCheck& check) {
  const ElementRule rule(check);
  const auto sums = sum_over<ErrorSums>(check.got.memory, check.got.size(), ErrorTerms{rule});
  OutputErrors errors;
  double worst = sums.worst_share;
  if (rule.is_pooled()) {
    errors.fail_together = mean_share(sums) > 1;
    errors.error_share = mean_share(sums);
    // Looking at neighbours is costly, and cannot save an output that has failed.
    if (!errors.fail_together && worst > unremarkable_share) {
      worst = sum_over<WorstShare>(check.got.memory, check.got.size(), ExcusedShare{rule}).share;
    }
  }
  // Where the errors are too large together, each one past their limit is to blame.
  errors.blame_above = errors.fail_together ? limit_for_mean(sums.count) : rule.limit();
  errors.has_outliers = worst > rule.limit();
  errors.error_share = std::max(errors.error_share, worst / rule.limit());
  if (sums.count == 0) return errors;

  errors.bits = bits_in(sums, check.got.element);
  if (rule.is_pooled()) errors.tolerance = sums.allowed / sums.count;
  constexpr double fewest_to_fit = 8;
  constexpr double nearly_all = 0.9;
  const double slope = sums.error_by_value / sums.value_squares;
  if (sums.count >= fewest_to_fit &&
      slope * sums.error_by_value > nearly_all * sums.error_squares) {
    errors.factor = 1 + slope;
  }
  return errors;
}

Finding find_wrong_elements(const OutputCheck& check, const OutputErrors& errors) {
  const ElementRule rule(check);
  const double limit = errors.blame_above;
  Finding finding{.size = check.got.size(),
                  .wrong = blamed(check, Blame::for_errors, limit),
                  .unwritten = blamed(check, Blame::for_errors_in_poison, limit),
                  .got = {},
                  .wanted = {}};
  const std::int64_t first = finding.wrong.first;
  finding.got = text_at(check.got, first);
  if (finding.unwritten.count > 0 && check.got.element.is_integer()) {
    finding.poison = text_at(check.got, finding.unwritten.first);
  }
  const Array& right = rule.is_pooled() ? check.right->exact : check.right->as_given;
  if (rule.is_real() && std::isfinite(value_at(right, first))) {
    const auto allowed = sum_over<double>(right.memory, 1, AllowedAt{rule, first});
    finding.wanted = Checker::expectation_text({value_at(right, first), limit * allowed});
  } else {
    finding.wanted = text_at(right, first) + (rule.is_real() ? "" : " exactly");
  }
  return finding;
}

Finding find_overflows(const OutputCheck& check) {
  Finding finding;
  finding.size = check.got.size();
  finding.wrong = blamed(check, Blame::for_overflows);
  if (finding.wrong.count == 0) return finding;
  finding.got = text_at(check.got, finding.wrong.first);
  finding.wanted = "about " + text_at(check.right->exact, finding.wrong.first);
  return finding;
}

}  // namespace warpgauge::bench
