#include "problem/array_changes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "problem/allowance.hpp"
#include "problem/array_choices.hpp"
#include "problem/hard_draws.hpp"
#include "problem/layouts.hpp"
#include "problem/scans.hpp"
#include "problem/structure.hpp"
#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {
namespace {

// What becomes of their values.

/// The array in its own layout, after `change` has had a dense copy on the host.
Array edited(const ChangeSite& site, const std::function<void(const Array&)>& change) {
  const Array& array = site.all[site.position];
  const Array copy = on_host(dense_copy(array));
  change(copy);
  Array result = empty_in_order_of(array, array.extents());
  store(copy, result);
  return result;
}

/// Spreads the values over the range that `target` makes of their own, within the domain.
Array moved(const ChangeSite& site, const std::function<ValueRange(ValueRange)>& target) {
  return edited(site, [&](const Array& array) {
    const ValueRange range = finite_range(array);
    const ValueRange wanted = target(range);
    const double from = std::max(wanted.low, site.domain.low);
    const double to = std::min(wanted.high, site.domain.high);
    if (!(from <= to)) throw Unsupported("it is outside the domain");
    respread(array, [&](double place) { return from + (to - from) * place; });
  });
}

template <int Exponent>
Array scaled(const ChangeSite& site) {
  const double reach = std::ldexp(1, Exponent);
  if (reach < 16 * least_normal_of(site.all[site.position].element)) {
    throw Unsupported("its type has no such small numbers");
  }
  return moved(site, [&](ValueRange range) {
    const double factor = reach / std::max(-range.low, range.high);
    return ValueRange{range.low * factor, range.high * factor};
  });
}

template <int Shift>
Array shifted(const ChangeSite& site) {
  return moved(site,
               [](ValueRange range) { return ValueRange{range.low + Shift, range.high + Shift}; });
}

/// All on that side of zero, which shows a padding of zeros, and keeps sums from cancelling.
template <int Sign>
Array one_sided(const ChangeSite& site) {
  return moved(site, [](ValueRange range) {
    const double width = range.high - range.low;
    const auto [low, high] = std::minmax({Sign * width / 16, Sign * width});
    return ValueRange{low, high};
  });
}

Array two_sided(const ChangeSite& site) {
  return moved(site, [](ValueRange range) {
    const double reach = 4 * (range.high - range.low);
    return ValueRange{-reach, reach};
  });
}

Array tied(const ChangeSite& site) { return edited(site, coarsen); }

/// Puts `value` wherever `is_place(row, column, columns)`.
Array planted(const ChangeSite& site, double value, const auto& is_place) {
  const Domain whole;
  const bool has_floor = site.domain.low > whole.low;
  const bool is_outside = std::isfinite(value) ? value < site.domain.low || value > site.domain.high
                          : std::isnan(value)  ? has_floor || site.domain.high < whole.high
                                               : has_floor;
  if (is_outside) throw Unsupported("it is outside the domain");
  return edited(site, [&](const Array& array) {
    if (!std::isfinite(value) && array.element.bytes == 1) {
      throw Unsupported("float8 need not have such a value");
    }
    const std::int64_t columns = columns_of(array);
    parallel_for(array.size(), [&](std::int64_t i) {
      if (is_place(i / columns, i % columns, columns)) array.element.set_real(array.at(i), value);
    });
  });
}

/// A run covers nearly all of its row, and so a first or a last block of any length.
Array with_masked_runs(const ChangeSite& site) {
  return planted(site, -HUGE_VAL, [](std::int64_t row, std::int64_t column, std::int64_t columns) {
    if (row % 4 == 0) return column < columns - 1;
    if (row % 4 == 1) return column > 0;
    return row % 4 == 2 && column < columns / 2;
  });
}

bool is_in_first_row(std::int64_t row, std::int64_t /*column*/, std::int64_t /*columns*/) {
  return row == 0;
}

Array with_masked_row(const ChangeSite& site) { return planted(site, -HUGE_VAL, is_in_first_row); }
Array with_zero_row(const ChangeSite& site) { return planted(site, 0, is_in_first_row); }

/// There are few, so that one which arrives does not hide another that is lost.
Array with_nans(const ChangeSite& site) {
  Dice dice(site.position);
  std::array<std::int64_t, 4> places{};
  for (auto& place : places) place = dice.below(site.all[site.position].size());
  return planted(site, NAN, [&](std::int64_t row, std::int64_t column, std::int64_t columns) {
    return std::ranges::count(places, row * columns + column) > 0;
  });
}

/// Zeros and ones are right as a mask too, which such an array may be.
Array mixed(const ChangeSite& site) {
  const double other = 1 - finite_range(densely(site.all[site.position])).low;
  return planted(site, other,
                 [](std::int64_t /*row*/, std::int64_t column, std::int64_t /*columns*/) {
                   return column % 3 == 1;
                 });
}

// What becomes of their integers.

/// Each row takes the values of the first one in its run, which keeps order, pairs and both ends.
/// Lengths are added to that one instead, which keeps their sum.
Array in_runs(const ChangeSite& site, const std::function<std::int64_t(std::int64_t)>& run_length) {
  const Array dense = densely(site.all[site.position]);
  const std::int64_t rows = rows_of(dense);
  std::vector<std::int64_t> firsts(rows, rows - 1);
  for (std::int64_t row = 0; row < rows - 1; ++row) firsts[row] = row - row % run_length(rows);
  const bool are_lengths = rows == dense.size() && holds_lengths_of(dense, site.all);
  return edited(site, [&](const Array& array) {
    const std::int64_t length = array.size() / rows;
    for (std::int64_t i = 0; i < array.size(); ++i) {
      const std::int64_t first = firsts[i / length] * length + i % length;
      if (first == i) continue;
      if (are_lengths) array.set_exact(first, array.exact_at(first) + array.exact_at(i));
      array.set_exact(i, are_lengths ? 0 : array.exact_at(first));
    }
  });
}

Array repeated(const ChangeSite& site) {
  return in_runs(site, [](std::int64_t /*rows*/) { return 3; });
}

Array skewed(const ChangeSite& site) {
  return in_runs(site, [](std::int64_t rows) { return std::max(rows - 8, (rows + 1) / 2); });
}

/// A length of zero, or a row that is all masked. As an index, zero is as valid as any.
Array with_empty_row(const ChangeSite& site) {
  return edited(site, [](const Array& array) {
    for (std::int64_t i = array.size() - array.size() / rows_of(array); i < array.size(); ++i) {
      array.set_exact(i, 0);
    }
  });
}

/// Either value may be the one that masks.
template <int Masking>
Array with_masked_start(const ChangeSite& site) {
  return edited(site, [](const Array& array) {
    const std::int64_t columns = columns_of(array);
    for (std::int64_t i = 0; i < columns; ++i)
      array.set_exact(i, i + 1 < columns ? Masking : 1 - Masking);
  });
}

/// A rate stays below one, and an epsilon becomes large enough to show.
double other_scalar(double value) { return std::abs(value) <= 1e-3 ? 0.125 : 0.75 * value; }

// What becomes of their layouts.

template <Array (*Layout)(const Array&)>
Array laid_out(const ChangeSite& site) {
  return Layout(site.all[site.position]);
}

Array sliced(const ChangeSite& site) {
  // The rows stay aligned, and no two arrays in a row get the same stride.
  return with_wider_rows(site.all[site.position], 16 * (1 + static_cast<int>(site.position % 3)));
}

constexpr bool unique = true;
constexpr bool may_fault = true;

constexpr auto changes = std::to_array<ArrayChange>({
    {"signed", "signs", Cause::sign, Demand::right, choose::unsigned_data, two_sided, unique},
    {"positive", "signs", Cause::sign, Demand::right, choose::signed_data, one_sided<1>, unique},
    {"negative", "signs", Cause::sign, Demand::right, choose::signed_data, one_sided<-1>, unique},
    {"tiny", "tiny", Cause::tiny_values, Demand::right_reals, choose::data, scaled<-7>, unique},
    {"tinier", "tiny", Cause::tiny_values, Demand::right_reals, choose::data, scaled<-20>},
    {"zero-row", "tiny", Cause::tiny_values, Demand::right_reals, choose::first_data,
     with_zero_row},
    {"mixed", "constants", Cause::ignored_array, Demand::right, choose::zeros_and_ones, mixed},
    {"tied", "ties", Cause::ties, Demand::right, choose::data, tied},
    {"large", "magnitude", Cause::overflow, Demand::finite, choose::data, scaled<10>, unique},
    {"larger", "magnitude", Cause::overflow, Demand::finite, choose::first_data, scaled<13>},
    {"far-above", "magnitude", Cause::overflow, Demand::finite, choose::first_data, shifted<1000>},
    {"far-below", "magnitude", Cause::overflow, Demand::finite, choose::first_data, shifted<-1000>},
    {"masked-runs", "masks", Cause::masked_values, Demand::right_reals, choose::first_data,
     with_masked_runs},
    {"masked-row", "masks", Cause::masked_values, Demand::right_reals, choose::first_data,
     with_masked_row},
    {"nan", "nan", Cause::lost_nan, Demand::nans, choose::data, with_nans},
    {"repeated", "integers", Cause::repeated_integers, Demand::right, choose::integers, repeated,
     unique},
    {"skewed", "integers", Cause::repeated_integers, Demand::right, choose::integers, skewed,
     unique},
    {"empty-row", "integers", Cause::empty_part, Demand::finite, choose::unsorted_integers,
     with_empty_row},
    {"false-start", "integers", Cause::masked_values, Demand::finite, choose::masks,
     with_masked_start<0>},
    {"true-start", "integers", Cause::masked_values, Demand::finite, choose::masks,
     with_masked_start<1>},
    {"other-scalar", "constants", Cause::ignored_scalar, Demand::right, nullptr, nullptr, unique,
     !may_fault, other_scalar},
    {"sliced", "layouts", Cause::strides, Demand::right, choose::first_and_rest<2>, sliced, unique},
    {"transposed", "layouts", Cause::strides, Demand::right, choose::first_and_rest<2>,
     laid_out<transposed>, unique},
    {"permuted", "layouts", Cause::strides, Demand::right, choose::first_and_rest<3>,
     laid_out<permuted>, unique},
    {"stepped", "layouts", Cause::strides, Demand::right, choose::first_and_rest<1>,
     laid_out<stepped>, unique},
    {"offset", "layouts", Cause::storage_offset, Demand::right, choose::first_and_rest<1>,
     laid_out<starting_late>},
    {"broadcast", "layouts", Cause::strides, Demand::right, choose::broadcastable,
     laid_out<broadcast>, !unique, may_fault},
    {"misaligned", "layouts", Cause::misaligned, Demand::right, choose::with_short_rows,
     laid_out<misaligned>, unique, may_fault},
});

/// Where the value lies in the range, in [0, 1).
double place_in(const ValueRange& range, double value) {
  const double half_width = range.high / 2 - range.low / 2;  // The whole could overflow.
  return half_width > 0 ? std::min((value / 2 - range.low / 2) / half_width, 1 - 0x1p-53) : 0;
}

bool is_ordinary(double value) { return std::isfinite(value) && value != 0; }

}  // namespace

std::span<const ArrayChange> all_changes() { return changes; }

const ArrayChange& change_named(std::string_view name) {
  return find_named(changes, "change", name);
}

Example changed(const Example& example, const ArrayChange& change, const Positions& arrays,
                const Domain& domain) {
  if (change.make_scalar != nullptr) {
    Example other = example;
    for (const std::size_t position : arrays) {
      if (position >= other.scalars.size())
        throw UsageError("there is no float at position " + std::to_string(position));
      other.scalars[position] = change.make_scalar(other.scalars[position]);
    }
    return other;
  }
  Arrays made = example.arrays;
  for (const std::size_t position : arrays) {
    if (position >= made.size() || made[position].element.as_real == nullptr ||
        made[position].size() == 0) {
      throw UsageError("there is no array of numbers at position " + std::to_string(position));
    }
    made[position] = change.make({example.arrays, position, domain});
  }
  return with_arrays(example, std::move(made));
}

void coarsen(const Array& array) {
  const ValueRange range = finite_range(array);
  // A part of the range does not reach across zero.
  std::array<std::array<std::optional<long double>, coarse_levels>, 2> firsts{};
  for (std::int64_t i = 0; i < array.size(); ++i) {
    const double value = array.real_at(i);
    if (!is_ordinary(value)) continue;
    const auto level = static_cast<std::size_t>(place_in(range, value) * coarse_levels);
    std::optional<long double>& first = firsts[value < 0 ? 0 : 1][level];
    first = first.value_or(array.exact_at(i));
    array.set_exact(i, *first);
  }
}

void respread(const Array& array, const std::function<double(double)>& value) {
  if (!array.element.is_floating())
    throw UsageError(array.name + " holds no floating-point numbers");
  const ValueRange range = finite_range(array);
  parallel_for(array.size(), [&](std::int64_t i) {
    const double before = array.real_at(i);
    if (is_ordinary(before)) array.element.set_real(array.at(i), value(place_in(range, before)));
  });
}

}  // namespace warpgauge::bench
