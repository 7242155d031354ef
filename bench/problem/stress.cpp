#include "warpgauge/bench/stress.hpp"

#include <algorithm>

#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {

std::string stress_name(Stress stress) {
  return std::string(std::ranges::find(stress_kinds, stress, &StressKind::stress)->name);
}

bool is_cheap(Stress stress) {
  return stress == Stress::none ||
         std::ranges::find(stress_kinds, stress, &StressKind::stress)->is_cheap;
}

bool includes_stress(const std::vector<std::string>& names, Stress stress) {
  bool is_included = false;
  for (const std::string& name : names) {
    is_included |=
        name == every_stress || find_named(stress_kinds, "stress", name).stress == stress;
  }
  return is_included;
}

}  // namespace warpgauge::bench
