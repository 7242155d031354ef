#pragma once

#include <string_view>

#include "problem/case_failure.hpp"
#include "trial/paths/path.hpp"

namespace warpgauge::bench {

class CheckedCalls;

enum class Moment { before_samples, after_samples };

/// Runs each check of that moment which applies to the case. The first that fails throws.
void run_checks(Moment moment, CheckedCalls& calls);

/// Whether the checks may queue kernels of their own around a call. A profiler would list them.
bool can_disturb_gpu(const PathSetup& setup);

/// How the variant's author knows the right stream.
std::string_view stream_words(const PathSetup& setup);

/// The same fault, in a variant whose first call was right.
WrongResult on_later_call(const WrongResult& wrong, bool is_from_graph = false);

}  // namespace warpgauge::bench
