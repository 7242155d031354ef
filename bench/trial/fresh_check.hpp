#pragma once

#include "trial/checked_calls.hpp"

namespace warpgauge::bench {

/// Holds the variant to each of the job's fresh datasets, as far as that one's Demand goes.
void check_on_fresh_input(CheckedCalls& calls);
/// The same for a sample as they are timed, and not for a plain call.
void check_sample_on_fresh_input(CheckedCalls& calls);

/// Throws if a call on fresh input changes what an earlier one returned.
void check_earlier_outputs(CheckedCalls& calls);

}  // namespace warpgauge::bench
