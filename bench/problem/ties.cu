#include "problem/element_rule.cuh"
#include "problem/elementwise.cuh"
#include "problem/ties.hpp"

namespace warpgauge::bench {
namespace {

ElementMark* marks_in(const Array& array) { return reinterpret_cast<ElementMark*>(array.data); }

struct NudgedAnswer {
  NudgedAnswer(const OutputCheck& check, const NudgedOutput& output)
      : rule(check),
        nudged(output.values),
        least_jump(output.least_jump),
        row_length(check.got.axes.empty() ? 1 : check.got.axes.back().extent) {}

  __host__ __device__ bool has_flipped(std::int64_t i) const {
    const double error = rule.error(nudged, i);
    return error == HUGE_VAL ||
           error > most_for_one * rule.allowed(i) + least_jump * std::abs(rule.exact[i]);
  }

  __host__ __device__ bool repeats_in_row(const Numbers& values, std::int64_t i) const {
    constexpr std::int64_t reach = 256;
    const std::int64_t here = i % row_length;
    for (std::int64_t at = here < reach ? 0 : here - reach; at < row_length && at <= here + reach;
         ++at) {
      if (at != here && values[i - here + at] == values[i]) return true;
    }
    return false;
  }

  /// At a kink, such as a ReLU's, the values between the two answers are right too.
  __host__ __device__ bool explains(std::int64_t i) const {
    if (rule.got.equals(nudged, i)) {
      // A top-k may take equal values in any order, but not the same one twice.
      return rule.is_real() || !repeats_in_row(rule.got, i) || repeats_in_row(nudged, i);
    }
    if (!rule.is_real() || !has_flipped(i)) return false;
    const double jump = nudged[i] - rule.exact[i];
    const double past = (rule.got[i] - nudged[i]) / jump;
    return std::isfinite(jump) && past >= -1 &&
           past * std::abs(jump) <= most_for_one * rule.allowed_around(i, nudged[i]);
  }

  ElementRule rule;
  Numbers nudged;
  double least_jump;
  std::int64_t row_length;
};

}  // namespace

void mark_far_off(OutputCheck& check) {
  const ElementRule rule(check);
  const Array made = empty_copy(check.got, detail::element_info<std::uint8_t>());
  ElementMark* const marks = marks_in(made);
  for_each_index(made.memory, made.size(), [=] __host__ __device__(std::int64_t i) {
    marks[i] = rule.is_far_off(i) ? ElementMark::far_off : ElementMark::near;
  });
  check.marks = made;
}

std::int64_t count_far_off(const OutputCheck& check) {
  const ElementMark* const marks = marks_in(check.marks);
  return sum_over<std::int64_t>(
      check.marks.memory, check.marks.size(),
      [=] __host__ __device__(std::int64_t i) { return marks[i] == ElementMark::far_off; });
}

void mark_ties(const OutputCheck& check, const NudgedOutput& nudged, const Array& ties) {
  const NudgedAnswer answer(check, nudged);
  ElementMark* const marks = marks_in(ties);
  for_each_index(ties.memory, ties.size(), [=] __host__ __device__(std::int64_t i) {
    if (answer.has_flipped(i)) marks[i] = ElementMark::tie;
  });
}

bool are_all_ties(const OutputCheck& check, const Array& ties) {
  const ElementRule rule(check);
  const ElementMark* const known = marks_in(ties);
  return !any_index(ties.memory, ties.size(), [=] __host__ __device__(std::int64_t i) {
    return known[i] != ElementMark::tie && rule.is_far_off(i);
  });
}

void accept_ties(const OutputCheck& check, const NudgedOutput& nudged) {
  const NudgedAnswer answer(check, nudged);
  ElementMark* const marks = marks_in(check.marks);
  for_each_index(check.marks.memory, check.marks.size(), [=] __host__ __device__(std::int64_t i) {
    if (marks[i] == ElementMark::far_off && answer.explains(i)) marks[i] = ElementMark::tie;
  });
}

}  // namespace warpgauge::bench
