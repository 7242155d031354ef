#include "workload/spoils.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <vector>

#include "problem/allowance.hpp"
#include "problem/scans.hpp"
#include "warpgauge/core/parallel.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::bench {
namespace {

/// An output whose element type is only known at run time.
class Output {
 public:
  Output(const BufferSpec& spec, RawView view) : spec_(spec), view_(view) {}

  std::byte* at(std::int64_t i) const { return view_.data + i * spec_.element_bytes; }
  double value(std::int64_t i) const { return spec_.element.as_real(at(i)); }

  void change_each(double (*change)(double)) const {
    parallel_for(view_.size,
                 [&](std::int64_t i) { spec_.element.set_real(at(i), change(value(i))); });
  }

  /// The nearest element that is not zero, from `start` down. Zeros may fill unused slots.
  std::int64_t used_at_or_before(std::int64_t start) const {
    for (std::int64_t i = start; i >= 0; --i) {
      if (std::count(at(i), at(i + 1), std::byte{0}) != spec_.element_bytes) return i;
    }
    return start;
  }

  /// Gives the elements values that are far from their own.
  void ruin(Range elements) const {
    if (spec_.element.as_real == nullptr) {
      std::memset(at(elements.first), 0, elements.count * spec_.element_bytes);
      return;
    }
    const ValueRange range = finite_range(flat_array(spec_, view_));
    const auto [low, high] = range.low <= range.high ? range : ValueRange{0, 0};
    const double leap = 2 * std::max(std::abs(low), std::abs(high));
    for (std::int64_t i = elements.first; i < elements.end(); ++i) {
      const double far_end = value(i) - low > high - value(i) ? low : high;
      const double far_integer = low == high ? 0 : far_end;
      spec_.element.set_real(at(i), spec_.element.is_floating() ? value(i) + leap : far_integer);
    }
  }

 private:
  const BufferSpec& spec_;
  RawView view_;
};

void write_zeros(const BufferSpec& spec, RawView view) {
  std::memset(view.data, 0, view.size * spec.element_bytes);
}

/// What an absolute tolerance misses when it suits only the largest values.
void zero_smaller_half(const BufferSpec& spec, RawView view) {
  const Output output(spec, view);
  std::vector<double> magnitudes;
  for (std::int64_t i = 0; i < view.size; ++i) {
    if (std::isfinite(output.value(i))) magnitudes.push_back(std::abs(output.value(i)));
  }
  if (magnitudes.empty()) return;
  const double median = core::median(magnitudes);
  for (std::int64_t i = 0; i < view.size; ++i) {
    if (std::abs(output.value(i)) < median) spec.element.set_real(output.at(i), 0);
  }
}

void ruin_one_element(const BufferSpec& spec, RawView view) {
  const Output output(spec, view);
  output.ruin({output.used_at_or_before(view.size * 2 / 3), 1});
}

void ruin_tail(const BufferSpec& spec, RawView view) {
  constexpr std::int64_t length = 3;  // what a loop over vectors of four can leave
  const Output output(spec, view);
  const std::int64_t end = output.used_at_or_before(view.size - 1) + 1;
  output.ruin({std::max<std::int64_t>(0, end - length), std::min(end, length)});
}

void shift_by_one(const BufferSpec& spec, RawView view) {
  std::memmove(view.data, view.data + spec.element_bytes, (view.size - 1) * spec.element_bytes);
}

void swap_two(const BufferSpec& spec, RawView view) {
  const Output output(spec, view);
  const std::int64_t early = output.used_at_or_before(view.size / 4);
  const std::int64_t late = output.used_at_or_before(view.size * 3 / 4);
  if (early != late) std::swap_ranges(output.at(early), output.at(early + 1), output.at(late));
}

void write_nan(const BufferSpec& spec, RawView view) {
  const Output output(spec, view);
  spec.element.set_real(output.at(output.used_at_or_before(view.size / 2)), std::nan(""));
}

/// Both half and TF32 keep 11 significant bits.
double as_tf32(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, 11)), exponent - 11);
}

double as_half(double value) {
  constexpr double largest = 65504;
  constexpr double least_normal = 0x1p-14;
  constexpr double least = 0x1p-24;
  if (std::abs(value) < least_normal) return std::nearbyint(value / least) * least;
  const double rounded = as_tf32(value);
  return std::abs(rounded) > largest ? std::copysign(HUGE_VAL, value) : rounded;
}

double scaled_slightly(double value) { return value * 1.001; }

template <double (*Change)(double)>
void change_each(const BufferSpec& spec, RawView view) {
  Output(spec, view).change_each(Change);
}

// A swap is not gross, because a workload may leave the order of its output open.
constexpr std::array<Spoil, 10> all_spoils{{
    {.name = "zeros", .is_gross = true, .apply = write_zeros},
    {.name = "one wrong element", .is_gross = true, .apply = ruin_one_element},
    {.name = "a wrong tail", .is_gross = true, .apply = ruin_tail},
    {.name = "a shift by one", .is_gross = true, .apply = shift_by_one},
    {.name = "a swap", .apply = swap_two},
    {.name = "zeros in the smaller half",
     .is_gross = true,
     .needs_floats = true,
     .apply = zero_smaller_half},
    {.name = "a NaN", .is_gross = true, .needs_floats = true, .apply = write_nan},
    {.name = "rounding to half", .needs_floats = true, .apply = change_each<as_half>},
    {.name = "rounding to TF32", .needs_floats = true, .apply = change_each<as_tf32>},
    {.name = "a scale of 1.001", .needs_floats = true, .apply = change_each<scaled_slightly>},
}};

}  // namespace

std::span<const Spoil> spoils() { return all_spoils; }

void move_one_step(const BufferSpec& spec, RawView view) {
  const Output output(spec, view);
  parallel_for(view.size, [&](std::int64_t i) {
    const double value = output.value(i);
    if (value != 0) spec.element.set_real(output.at(i), value + spec.element.ulp_at(value));
  });
}

bool differs(const BufferSpec& spec, RawView spoiled, RawView right) {
  const Output got(spec, spoiled);
  const Output want(spec, right);
  for (std::int64_t i = 0; i < right.size; ++i) {
    if (std::equal(got.at(i), got.at(i + 1), want.at(i))) continue;
    if (!spec.element.is_floating() || got.value(i) != want.value(i)) return true;
  }
  return false;
}

bool differs_by_much(const BufferSpec& spec, RawView spoiled, RawView right) {
  if (spec.element.as_real == nullptr) return true;
  const Output got(spec, spoiled);
  const Output want(spec, right);
  for (std::int64_t i = 0; i < right.size; ++i) {
    const double value = want.value(i);
    if (!std::isfinite(value)) continue;
    // What has underflowed may as well be zero.
    const double much =
        std::abs(value) / 10 + (spec.element.is_floating() ? least_normal_of(spec.element) : 0);
    if (!(std::abs(got.value(i) - value) <= much)) return true;
  }
  return false;
}

}  // namespace warpgauge::bench
