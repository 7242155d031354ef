#pragma once

#include <exception>
#include <vector>

#include "cases/timed_case.hpp"
#include "worker/worker.hpp"

namespace benchmark {
class State;
}

namespace warpgauge::bench {

/// The loop of every case's benchmark, in a user's program and in a worker alike. Each iteration is
/// a call, with the time that the case's own clock took. The last sample is checked if `check_last`
/// is set. If a call throws, the loop ends and the exception is returned.
std::exception_ptr run_iterations(benchmark::State& state, TimedCase& timed, bool check_last,
                                  std::vector<Sample>& samples);

/// Has Google Benchmark run the case, and returns the samples with the times that it reports. This
/// takes over the library's list of benchmarks and its flags, so it is for worker processes only.
std::vector<Sample> sample_with_google_benchmark(TimedCase& timed, const Turn& turn);

/// The same without the library, for a process in which it belongs to the caller.
std::vector<Sample> sample_directly(TimedCase& timed, const Turn& turn);

}  // namespace warpgauge::bench
