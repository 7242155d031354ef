#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <type_traits>

#include "warpgauge/core/parallel.hpp"
#include "warpgauge/core/view.hpp"
#include "warpgauge/reference/element.hpp"

namespace warpgauge {
namespace detail {

/// Changes where draws fall, to make the hard inputs of `verify`. `unit` is in [0, 1).
class Draws {
 public:
  virtual ~Draws() = default;
  /// In place of a real number in [low, high). It may lie outside that range.
  virtual double real(double low, double high, double unit) const = 0;
  /// In place of `unit`, for an integer that must stay in its range.
  virtual double share(double unit) const = 0;
};

}  // namespace detail

/// A short sequence of random numbers (SplitMix64).
class Dice {
 public:
  WARPGAUGE_HOST_DEVICE explicit Dice(std::uint64_t seed) : state_(seed) {}
  Dice(std::uint64_t seed, const detail::Draws* draws) : state_(seed), draws_(draws) {}

  /// 64 random bits.
  WARPGAUGE_HOST_DEVICE std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  /// In [0, 1).
  WARPGAUGE_HOST_DEVICE double unit() {
    return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53;
  }
  /// In [low, high). For hard inputs, `verify` coarsens, scales and shifts these, so draw an index
  /// with `below`.
  double between(double low, double high) {
    return draws_ == nullptr ? low + (high - low) * unit() : draws_->real(low, high, unit());
  }
  /// From `low` to `high`, both included. For hard inputs, `verify` coarsens these.
  double whole_between(double low, double high) {
    const double share = draws_ == nullptr ? unit() : draws_->share(unit());
    return std::min(high, std::floor(low + (high + 1 - low) * share));
  }
  /// Normally distributed. For hard inputs, `verify` changes these as it does `between`.
  double normal(double mean, double deviation) {
    const double radius = std::sqrt(-2 * std::log(1 - unit()));
    const double deviations = radius * std::cos(2 * std::numbers::pi * unit());
    if (draws_ == nullptr) return mean + deviation * deviations;
    // Four deviations on each side stand for the range.
    const double place = std::clamp(0.5 + deviations / 8, 0.0, std::nextafter(1.0, 0.0));
    return draws_->real(mean - 4 * deviation, mean + 4 * deviation, place);
  }
  /// In [0, n).
  std::int64_t below(std::int64_t n) {
    return static_cast<std::int64_t>(unit() * static_cast<double>(n));
  }
  bool chance(double probability) { return unit() < probability; }

 private:
  friend class Random;

  std::uint64_t state_;
  const detail::Draws* draws_ = nullptr;
};

/// Makes input from a seed. Each item has its own dice, so the number of cores does not matter.
class Random {
 public:
  explicit Random(std::uint64_t seed) : dice_(Dice(seed).bits()) {}
  Random(std::uint64_t seed, const detail::Draws* draws) : dice_(Dice(seed).bits(), draws) {}

  /// For the few numbers that belong to no item.
  Dice& dice() { return dice_; }

  /// Calls `body(i, dice)` for each i in [0, n), on all cores.
  template <class Body>
  void each(std::int64_t n, const Body& body) {
    const std::uint64_t key = dice_.bits();
    parallel_for(n, [&](std::int64_t i) {
      Dice dice(Dice(key + static_cast<std::uint64_t>(i)).bits(), dice_.draws_);
      body(i, dice);
    });
  }

  /// Fills a buffer of integers (both ends included), half, bfloat16, float or double.
  template <class T>
  void uniform(View<T, Host> buffer, double low, double high) {
    using Element = std::remove_const_t<T>;
    const auto values = writable(buffer);
    each(values.size(), [&](std::int64_t i, Dice& dice) {
      if constexpr (std::is_integral_v<Element>) {
        values[i] = static_cast<Element>(dice.whole_between(low, high));
      } else {
        values[i] = from_double<Element>(dice.between(low, high));
      }
    });
  }

 private:
  Dice dice_;
};

}  // namespace warpgauge
