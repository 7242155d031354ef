#include "warpgauge/reference/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace warpgauge::reference {
namespace {

constexpr auto larger = [](double a, double b) { return std::max(a, b); };

/// Folds `term(working, precise)` over the pairs in which both values are finite. The parts are
/// fixed, so that a sum does not depend on the number of cores.
template <class Term, class Combine>
double fold_pairs(const Checker::Elements& working, const Checker::Elements& precise,
                  const Term& term, const Combine& combine) {
  constexpr std::int64_t part_size = 1 << 14;
  const std::int64_t size = std::min(working.size, precise.size);
  std::vector<double> parts(ceil_div(size, part_size));
  const auto fold_part = [&](std::int64_t part) {
    double result = 0;
    for (std::int64_t i = part * part_size; i < std::min(size, (part + 1) * part_size); ++i) {
      const double rough = working.info.as_real(working.at(i));
      const double exact = precise.info.as_real(precise.at(i));
      if (std::isfinite(rough) && std::isfinite(exact))
        result = combine(result, term(rough, exact));
    }
    parts[part] = result;
  };
  parallel_for(std::ssize(parts), fold_part, 1);
  return std::accumulate(parts.begin(), parts.end(), 0.0, combine);
}

/// The magnitude from which an output's elements are fillers, or infinity if it has none. A filler,
/// such as -1e9 for a masked score, is huge and stands far apart from all ordinary values.
double smallest_filler(const Checker::Elements& working, const Checker::Elements& precise) {
  constexpr double huge = 0x1p15;
  constexpr double far_apart = 0x1p10;
  const auto largest_of = [&](const auto& term) {
    return fold_pairs(
        working, precise, [&](double, double exact) { return term(std::abs(exact)); }, larger);
  };
  const double ordinary = largest_of([](double size) { return size < huge ? size : 0; });
  if (ordinary == 0) return HUGE_VAL;
  const double in_the_gap = largest_of(
      [&](double size) { return size >= huge && size < far_apart * ordinary ? size : 0; });
  return in_the_gap == 0 ? huge : HUGE_VAL;
}

}  // namespace

Tolerance derive_tolerance(const Checker::Elements& working, const Checker::Elements& precise,
                           double error_scale) {
  const detail::ElementInfo& output = working.info;
  const auto fold = [&](const auto& term, const auto& combine) {
    return fold_pairs(working, precise, term, combine);
  };
  const auto error = [&](double rough, double exact) {
    return rough == exact ? 0 : std::abs(rough - exact) - output.ulp_at(exact);
  };
  constexpr double steps = 2;

  // Fillers would raise the mean until any value passed in the other elements.
  const double filler = smallest_filler(working, precise);
  const auto one_if_ordinary = [&](double, double exact) {
    return std::abs(exact) < filler ? 1.0 : 0;
  };
  const double count = fold(one_if_ordinary, std::plus{});
  const auto share_of_mean = [&](double, double exact) {
    return std::abs(exact) < filler ? std::abs(exact) / count : 0;
  };
  const double mean = fold(share_of_mean, std::plus{});
  if (mean == 0) {
    return {.absolute = error_multiple * error_scale * fold(error, larger), .ulps = steps};
  }
  const auto relative_error = [&](double rough, double exact) {
    return error(rough, exact) / (std::abs(exact) + mean);
  };
  const double one_rounding = output.bytes == sizeof(double) ? 0x1p-53 : 0x1p-24;
  const double allowed =
      error_multiple * std::max(one_rounding, error_scale * fold(relative_error, larger));
  return {.absolute = allowed * mean, .relative = allowed, .ulps = steps};
}

}  // namespace warpgauge::reference
