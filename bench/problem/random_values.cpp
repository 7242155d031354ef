#include "problem/random_values.hpp"

namespace warpgauge::bench {

void fill_at_random(const Array& array, Random& random,
                    std::optional<std::pair<double, double>> range) {
  const ElementInfo& element = array.element;
  const double largest_integer = element.kind == ElementInfo::Kind::boolean ? 1 : 99;
  const std::pair ends = range.value_or(element.is_floating() ? std::pair(-1.0, 1.0)
                                                              : std::pair(0.0, largest_integer));
  random.each(array.size(), [&](std::int64_t i, Dice& dice) {
    const auto [low, high] = ends;
    element.set_real(array.at(i), element.is_floating() ? dice.between(low, high)
                                                        : dice.whole_between(low, high));
  });
}

}  // namespace warpgauge::bench
