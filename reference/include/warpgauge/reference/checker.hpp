#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "warpgauge/core/parallel.hpp"
#include "warpgauge/core/view.hpp"
#include "warpgauge/reference/element.hpp"

namespace warpgauge {

/// An element passes if it is within the sum of the three.
struct Tolerance {
  double absolute = 0;
  double relative = 0;  // a share of the wanted value
  double ulps = 0;      // steps of the element's own type
};

/// One element's right value, and how far off it may be.
struct Expectation {
  double value = 0;
  double tolerance = 0;
};

/// A set of element indices, in summary.
struct IndexPattern {
  std::int64_t count = 0;
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t stride = 0;  // the largest number that divides every distance between them

  /// Adds indices that are not in the set yet.
  WARPGAUGE_HOST_DEVICE void operator+=(const IndexPattern& other) {
    if (other.count == 0) return;
    if (count == 0) {
      *this = other;
      return;
    }
    divide_stride(other.stride);
    divide_stride(other.first > first ? other.first - first : first - other.first);
    if (other.first < first) first = other.first;
    if (other.last > last) last = other.last;
    count += other.count;
  }
  WARPGAUGE_HOST_DEVICE void operator+=(std::int64_t index) {
    *this += {.count = 1, .first = index, .last = index};
  }

 private:
  /// Kernels cannot call std::gcd.
  WARPGAUGE_HOST_DEVICE void divide_stride(std::int64_t distance) {
    while (stride != 1 && distance != 0) {
      const std::int64_t rest = stride % distance;
      stride = distance;
      distance = rest;
    }
  }
};

/// What is wrong with one view.
struct Finding {
  const void* view = nullptr;  // its first element
  std::int64_t size = 0;
  IndexPattern wrong;
  IndexPattern unwritten;  // those of the wrong elements that still hold the poison
  std::string got;         // for the first wrong element
  std::string wanted;
  std::string poison{};  // as an integer, which the variant may have meant; empty for other types
};

/// Compares outputs with what they should be, element by element and on all cores. The functions
/// that it is given are called from many threads.
class Checker {
 public:
  /// A view whose type is only known at run time.
  struct Elements {
    const void* data = nullptr;
    std::int64_t size = 0;
    detail::ElementInfo info;

    const std::byte* at(std::int64_t i) const {
      return static_cast<const std::byte*>(data) + i * info.bytes;
    }
  };

  template <class T>
  static Elements elements_of(View<T, Host> view) {
    return {view.data(), view.size(), detail::element_info<std::remove_const_t<T>>()};
  }

  /// `poison` is the byte that outputs were filled with before the variant ran.
  explicit Checker(std::optional<unsigned char> poison = {}) : poison_(poison) {}

  /// Bit for bit.
  template <class T, class U>
  void exact(View<T, Host> got, View<U, Host> want) {
    static_assert(std::is_same_v<const T, const U>);
    require_same_size(got.size(), want.size());
    exact_elements(elements_of(got), want.data());
  }
  void exact_elements(const Elements& got, const void* want);

  /// For integers and every floating-point type. A NaN is within no tolerance.
  template <class T, class U>
  void near(View<T, Host> got, View<U, Host> want, Tolerance tolerance) {
    require_same_size(got.size(), want.size());
    const auto expectation = [&](std::int64_t i) {
      const double value = as_double(want[i]);
      double allowed = tolerance.absolute + tolerance.relative * std::abs(value);
      if (tolerance.ulps > 0) allowed += tolerance.ulps * ulp_at<std::remove_const_t<T>>(value);
      return Expectation{value, allowed};
    };
    if constexpr (std::is_integral_v<T> && std::is_same_v<const T, const U>) {
      // Subtracted as integers: as doubles, large neighbours would round to one value.
      const auto share = [&](std::int64_t i) {
        const auto high = static_cast<std::uint64_t>(std::max(got[i], want[i]));
        const auto low = static_cast<std::uint64_t>(std::min(got[i], want[i]));
        return high == low ? 0 : static_cast<double>(high - low) / expectation(i).tolerance;
      };
      judge(got, share, [&](std::int64_t i) {
        return element_text(want[i]) + " within " + number_text(expectation(i).tolerance);
      });
    } else {
      near_each(got, expectation);
    }
  }

  /// `expectation(i)` gives element i's own value and tolerance.
  template <class T, class ExpectationOf>
  void near_each(View<T, Host> got, const ExpectationOf& expectation) {
    judge(
        got, [&](std::int64_t i) { return share_of_tolerance(as_double(got[i]), expectation(i)); },
        [&](std::int64_t i) { return expectation_text(expectation(i)); });
  }

  /// A property: `is_right(i)` must hold, and `wanted(i)` says what would have been right, in words
  /// that follow "wanted".
  template <class T, class IsRight, class Wanted>
  void holds(View<T, Host> got, const IsRight& is_right, const Wanted& wanted) {
    judge(got, [&](std::int64_t i) { return is_right(i) ? 0.0 : HUGE_VAL; }, wanted);
  }

  /// The general form: `share(i)` is element i's error as a share of its tolerance.
  template <class T, class Share, class Wanted>
  void judge(View<T, Host> got, const Share& share, const Wanted& wanted) {
    const auto shares = [&](std::int64_t first, std::int64_t count, double* out) {
      for (std::int64_t i = 0; i < count; ++i) {
        out[i] = share(first + i);
      }
    };
    judge_elements(elements_of(got), shares,
                   [&](std::int64_t i) { return std::string(wanted(i)); });
  }

  /// A check can stop early on this, before it trusts an index that it has just found wrong.
  bool passed() const { return findings_.empty(); }
  const std::vector<Finding>& findings() const { return findings_; }
  /// The largest error among the elements that passed, as a share of its tolerance.
  double error_share() const { return error_share_; }

  /// Over 1 if `got` is out of tolerance, and NaN if it is a NaN.
  static double share_of_tolerance(double got, Expectation expected) {
    if (got == expected.value) return 0;
    return std::isfinite(expected.value) ? std::abs(got - expected.value) / expected.tolerance
                                         : HUGE_VAL;
  }
  /// Such as "1.5 within 0.001".
  static std::string expectation_text(Expectation expected);

 private:
  /// Writes the shares of `count` elements, so that a call is not paid for each one.
  using Shares = std::function<void(std::int64_t first, std::int64_t count, double* out)>;

  static void require_same_size(std::int64_t got, std::int64_t want);
  bool is_poison(const void* element, std::size_t bytes) const;
  void judge_elements(const Elements& got, const Shares& shares,
                      const std::function<std::string(std::int64_t)>& wanted);

  std::optional<unsigned char> poison_;
  std::vector<Finding> findings_;
  double error_share_ = 0;
};

}  // namespace warpgauge
