#include "problem/changes.hpp"
#include "problem/elementwise.cuh"
#include "problem/numbers.cuh"
#include "problem/scans.hpp"
#include "warpgauge/bench/random.hpp"

namespace warpgauge::bench {
namespace {

struct NudgeEach {
  Numbers x;
  Nudge how;
  ValueRange range;
  bool may_hold_indices;  // In float8, every value from 8 up is whole.

  __host__ __device__ bool is_in_range(double value) const {
    return range.low <= value && value <= range.high;
  }

  __host__ __device__ double steps_for(std::int64_t i) const {
    if (how.style == Nudge::Style::one_step) return 1;
    const double unit = 2 * Dice(how.seed + i).unit() - 1;
    return how.style == Nudge::Style::for_ties ? unit : unit + std::copysign(0.5, unit);
  }

  __host__ __device__ void operator()(std::int64_t i) const {
    const double value = x[i];
    const bool is_whole = may_hold_indices && value == std::floor(value);
    if (!std::isfinite(value) || (is_whole && how.style != Nudge::Style::for_ties)) return;
    const double move = how.step * steps_for(i);
    if (is_whole && move < 0) return;  // An index would be cut to the one below.
    if (is_in_range(value + value * move)) return x.set(i, value + value * move);
    if (is_whole) return;
    const double back = value - value * move;
    x.set(i, is_in_range(back) ? back : value - value * std::abs(move));
  }
};

}  // namespace

void copy_elements(const Array& from, const Array& to) {
  const Numbers source(from);
  const Numbers target(to);
  const LongAxes source_places(from);
  const LongAxes target_places(to);
  for_each_index(to.memory, to.size(), [=] __host__ __device__(std::int64_t i) {
    target.assign(target_places.index_of(i), source, source_places.index_of(i));
  });
}

Array taken_along(const Array& array, std::size_t axis, std::vector<std::int64_t> sources) {
  const std::int64_t before = array.axes[axis].extent;
  const std::int64_t after = std::ssize(sources);
  Array taken = array;
  taken.axes[axis].extent = after;
  taken = empty_copy(taken, array.element);
  const std::int64_t inner = taken.axes[axis].stride;
  const Array list = in_memory({.name = {},
                                .data = reinterpret_cast<std::byte*>(sources.data()),
                                .element = detail::element_info<std::int64_t>(),
                                .axes = {{after, 1}}},
                               array.memory);
  const auto* const source_of = reinterpret_cast<const std::int64_t*>(list.data);
  const Numbers from(array);
  const Numbers to(taken);
  for_each_index(array.memory, taken.size(), [=] __host__ __device__(std::int64_t i) {
    const std::int64_t line = i / inner;
    to.assign(i, from, (line / after * before + source_of[line % after]) * inner + i % inner);
  });
  return taken;
}

void shuffle_rows(const Array& array, std::int64_t rows) {
  const Array copy = dense_copy(array);
  const Numbers before(copy);
  const Numbers x(array);
  const std::int64_t length = array.size() / rows;
  const Shuffle shuffle(rows);
  for_each_index(array.memory, array.size(), [=] __host__ __device__(std::int64_t i) {
    x.assign(i, before, shuffle(i / length) * length + i % length);
  });
}

void repeat_neighbours(const Array& array, std::int64_t one_in) {
  const Numbers x(array);
  for_each_index(array.memory, array.size(), [=] __host__ __device__(std::int64_t i) {
    if (i % one_in == 1) x.assign(i, x, i - 1);
  });
}

void stretch_first_half(const Array& array) {
  const Array copy = dense_copy(array);
  const Numbers before(copy);
  const Numbers x(array);
  for_each_index(array.memory, array.size(),
                 [=] __host__ __device__(std::int64_t i) { x.assign(i, before, i / 2); });
}

void scale(const Array& array, double factor) {
  const Numbers x(array);
  if (!x.is_floating()) return;
  for_each_index(array.memory, array.size(), [=] __host__ __device__(std::int64_t i) {
    if (std::isfinite(x[i])) x.set(i, x[i] * factor);
  });
}

void replace_zeros(const Array& array, double value) {
  const Numbers x(array);
  if (!x.is_floating()) return;
  for_each_index(array.memory, array.size(), [=] __host__ __device__(std::int64_t i) {
    if (x[i] == 0) x.set(i, value);
  });
}

void nudge(const Array& array, const Nudge& how) {
  const NudgeEach each{Numbers(array), how, finite_range(array),
                       how.may_hold_indices && array.element.bytes > 1};
  for_each_index(array.memory, array.size(), each);
}

}  // namespace warpgauge::bench
