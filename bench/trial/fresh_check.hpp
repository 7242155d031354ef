#pragma once

#include "trial/checked_calls.hpp"

namespace warpgauge::bench {

/// Holds the variant to each of the job's fresh datasets, as far as that one's Demand goes.
void check_on_fresh_input(CheckedCalls& calls);

}  // namespace warpgauge::bench
