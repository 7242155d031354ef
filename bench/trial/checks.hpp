#pragma once

#include "trial/paths/path.hpp"

namespace warpgauge::bench {

class CheckedCalls;

enum class Moment { first_call, before_samples, samples_prepared, after_samples };

/// Runs each check of that moment which applies to the case. The first that fails throws.
void run_checks(Moment moment, CheckedCalls& calls);

/// Whether the checks may queue kernels of their own around a call. A profiler would list them.
bool can_disturb_gpu(const PathSetup& setup);

}  // namespace warpgauge::bench
