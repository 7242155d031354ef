#pragma once

#include <functional>

#include "problem/dataset.hpp"
#include "warpgauge/bench/random.hpp"
#include "warpgauge/bench/stress.hpp"
#include "warpgauge/bench/suite.hpp"

namespace warpgauge::bench {

/// How many forms the `magnitude` stress has: scaled, shifted up and shifted down.
inline constexpr int magnitude_forms = 3;

/// Whether the stress has values that the workload's own generator never gives.
inline bool leaves_range(Stress stress) {
  return stress == Stress::magnitude || stress == Stress::tiny || stress == Stress::masks ||
         stress == Stress::nan;
}
inline bool changes_values(Stress stress) { return stress == Stress::ties || leaves_range(stress); }
/// How many forms such a stress has.
int value_forms(Stress stress);

/// One of the stresses that change values, with what the maker of the input can add.
struct Hardness {
  Stress stress = Stress::none;
  std::uint64_t form = 0;
  Verification::Domain domain{};
  /// Generates the input again from hard draws, which keeps whatever structure the generator
  /// builds.
  std::function<void(const RawViews&, const detail::Draws&)> redraw{};
  /// Throws a UsageError for an input that the reference must not see.
  std::function<void(const RawViews&)> check_input{};
};

/// The dataset under that stress. For `ties` and `magnitude`, each array that `redraw`
/// leaves alone is changed as it stands. If no array changes, or there is no answer, that is
/// Unsupported.
Dataset hardened(const Dataset& plain, const Hardness& hardness);

}  // namespace warpgauge::bench
