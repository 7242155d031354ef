#include "problem/hard_draws.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

namespace warpgauge::bench {
namespace {

/// Most draws take one of a few values, so that equal elements are common.
class CoarseDraws final : public detail::Draws {
 public:
  double real(double low, double high, double unit) const override {
    return low + (high - low) * share(unit);
  }

  double share(double unit) const override {
    constexpr double levels = coarse_levels;
    constexpr double fine_chance = 1.0 / 16;
    const double level = std::floor(unit * levels);
    const double within_level = unit * levels - level;
    // A few draws stay fine, so that a generator which draws until values differ comes to an end.
    // They lie between the outer levels, which leaves the ties for the least and the greatest.
    const bool stays_fine = within_level < fine_chance && level < levels - 1;
    const double past_middle = stays_fine ? within_level / fine_chance : 0;
    return (level + 0.5 + past_middle) / levels;
  }
};

/// Real draws move far from zero. Integers stay as they are.
class LargeDraws final : public detail::Draws {
 public:
  LargeDraws(std::uint64_t form, const Verification::Domain& domain)
      : shift_(std::array<double, magnitude_forms>{0, far, -far}[form % magnitude_forms]),
        domain_(domain) {}

  double real(double low, double high, double unit) const override {
    // A range of one sign may hold lengths or weights, so it keeps that sign.
    const double shift = low < 0 && high > 0 ? shift_ : 0;
    const double reach = std::max(std::abs(low), std::abs(high));
    const double scale = shift == 0 && reach > 0 ? std::max(1.0, far / reach) : 1;
    const double from = std::max(domain_.low, low * scale + shift);
    const double to = std::min(domain_.high, high * scale + shift);
    return from < to ? from + (to - from) * unit : low + (high - low) * unit;
  }

  double share(double unit) const override { return unit; }

 private:
  // Here exp overflows even in double, and a half still holds the number itself.
  static constexpr double far = 1000;

  double shift_;
  Verification::Domain domain_;
};

/// Stops a generator that draws until it likes a value, since it may never like a hard one.
class LimitedDraws final : public detail::Draws {
 public:
  LimitedDraws(std::unique_ptr<detail::Draws> draws, const Problem& problem)
      : draws_(std::move(draws)) {
    constexpr std::int64_t most_for_an_element = 32;
    for (const BufferSpec& spec : problem.buffers) {
      if (spec.is_read()) left_ += most_for_an_element * spec.bytes() / spec.alignment;
    }
  }

  double real(double low, double high, double unit) const override {
    count();
    return draws_->real(low, high, unit);
  }
  double share(double unit) const override {
    count();
    return draws_->share(unit);
  }

 private:
  void count() const {
    if (--left_ < 0) throw Unsupported("the generator keeps rejecting its draws");
  }

  std::unique_ptr<detail::Draws> draws_;
  mutable std::atomic<std::int64_t> left_ = 1 << 16;
};

}  // namespace

std::unique_ptr<detail::Draws> hard_draws(const Problem& problem, const Hardness& hardness) {
  if (hardness.stress == Stress::ties) {
    return std::make_unique<LimitedDraws>(std::make_unique<CoarseDraws>(), problem);
  }
  return std::make_unique<LimitedDraws>(
      std::make_unique<LargeDraws>(hardness.form, hardness.domain), problem);
}

}  // namespace warpgauge::bench
