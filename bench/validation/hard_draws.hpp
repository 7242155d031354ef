#pragma once

#include <memory>

#include "warpgauge/bench/job.hpp"
#include "warpgauge/bench/random.hpp"
#include "warpgauge/bench/suite.hpp"

namespace warpgauge::bench {

/// How many forms the `magnitude` stress has: scaled, shifted up and shifted down.
inline constexpr int magnitude_forms = 3;

/// The draws for a job under the `ties` or the `magnitude` stress, and null for any other.
std::unique_ptr<detail::Draws> hard_draws(const Job& job, const Verification::Domain& domain);

}  // namespace warpgauge::bench
