#pragma once

#include <optional>
#include <utility>

#include "problem/array.hpp"
#include "warpgauge/bench/random.hpp"

namespace warpgauge::bench {

/// Fills a dense array of numbers on the host, evenly over the range. By default that is -1 to 1,
/// and for integers 0 to 99.
void fill_at_random(const Array& array, Random& random,
                    std::optional<std::pair<double, double>> range = {});

}  // namespace warpgauge::bench
