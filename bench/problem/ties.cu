#include "problem/element_rule.cuh"
#include "problem/elementwise.cuh"
#include "problem/ties.hpp"

namespace warpgauge::bench {
namespace {

ElementMark* marks_in(const Array& array) { return reinterpret_cast<ElementMark*>(array.data); }

__host__ __device__ bool repeats_nearby(const Numbers& values, std::int64_t size, std::int64_t i) {
  constexpr std::int64_t reach = 16;
  for (std::int64_t j = i < reach ? 0 : i - reach; j < size && j <= i + reach; ++j) {
    if (j != i && values[j] == values[i]) return true;
  }
  return false;
}

struct NudgedAnswer {
  ElementRule rule;
  Numbers nudged;
  std::int64_t size;

  __host__ __device__ bool has_flipped(std::int64_t i) const {
    return rule.error(nudged, i) > most_for_one * rule.allowed(i);
  }

  /// At a kink, such as a ReLU's, the values between the two answers are right too.
  __host__ __device__ bool explains(std::int64_t i) const {
    if (rule.got.equals(nudged, i)) {
      // A top-k may take equal values in any order, but not the same one twice.
      return rule.is_real() || !repeats_nearby(rule.got, size, i) ||
             repeats_nearby(nudged, size, i);
    }
    if (!rule.is_real() || !has_flipped(i)) return false;
    const double jump = nudged[i] - rule.exact[i];
    const double past = (rule.got[i] - nudged[i]) / jump;
    return std::isfinite(jump) && past >= -1 &&
           past * std::abs(jump) <= most_for_one * rule.allowed_around(i, nudged[i]);
  }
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

bool has_far_off_marks(const OutputCheck& check) {
  const ElementMark* const marks = marks_in(check.marks);
  return any_index(check.marks.memory, check.marks.size(), [=] __host__ __device__(std::int64_t i) {
    return marks[i] == ElementMark::far_off;
  });
}

void mark_ties(const OutputCheck& check, const Array& nudged, const Array& ties) {
  const NudgedAnswer answer{ElementRule(check), Numbers(nudged), nudged.size()};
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

void accept_ties(const OutputCheck& check, const Array& nudged) {
  const NudgedAnswer answer{ElementRule(check), Numbers(nudged), nudged.size()};
  ElementMark* const marks = marks_in(check.marks);
  for_each_index(nudged.memory, nudged.size(), [=] __host__ __device__(std::int64_t i) {
    if (marks[i] == ElementMark::far_off && answer.explains(i)) marks[i] = ElementMark::tie;
  });
}

}  // namespace warpgauge::bench
