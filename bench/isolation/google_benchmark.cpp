#include "isolation/google_benchmark.hpp"

#include <array>
#include <mutex>
#include <string>

#include <benchmark/benchmark.h>

namespace warpgauge::bench {
namespace {

/// Prints nothing, because the supervisor is the only writer of results.
class CollectingReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& reported) override {
    for (const Run& run : reported) {
      if (run.run_type == Run::RT_Iteration) runs.push_back(run);
    }
  }
  std::vector<Run> runs;
};

/// The library takes defaults from BENCHMARK_* variables, which are the supervisor's business.
void initialise_library() {
  // They are static because the library keeps a pointer to the first.
  static std::array<std::string, 5> words{"warpgauge", "--benchmark_out=", "--benchmark_filter=.",
                                          "--benchmark_list_tests=false",
                                          "--benchmark_min_warmup_time=0"};
  std::array<char*, words.size()> arguments{};
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());
}

}  // namespace

std::vector<core::CpuCache> cpu_caches() {
  std::vector<core::CpuCache> caches;
  for (const auto& cache : benchmark::CPUInfo::Get().caches) {
    caches.push_back({cache.type, cache.level, cache.size, cache.num_sharing});
  }
  return caches;
}

std::exception_ptr run_iterations(benchmark::State& state, Trial& timed, bool check_last,
                                  std::vector<Sample>& samples) {
  auto left = static_cast<std::int64_t>(state.max_iterations);  // It is unsigned in version 1.6.
  int left_in_sample = 0;  // A sample of many calls serves as many iterations.
  for ([[maybe_unused]] const auto iteration : state) {
    try {
      if (left_in_sample == 0) {
        samples.push_back(timed.take(check_last && left <= timed.calls()));
        left_in_sample = samples.back().calls;
      }
      --left_in_sample;
      --left;
      state.SetIterationTime(samples.back().seconds);
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
      return std::current_exception();
    }
  }
  return nullptr;
}

std::vector<Sample> sample_with_google_benchmark(Trial& timed, const Turn& turn) {
  static std::once_flag initialised;
  std::call_once(initialised, initialise_library);

  std::vector<Sample> samples;
  std::exception_ptr failure;
  const auto body = [&](benchmark::State& state) {
    if (!failure) {
      failure = run_iterations(state, timed, turn.checked, samples);
      return;
    }
    state.SkipWithError("an earlier sample failed");
    state.KeepRunning();  // The library insists that all repetitions start their loops.
  };
  // The library reports only the mean of a run's iterations, so each sample is a repetition.
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark(("case/" + timed.id().name()).c_str(), body)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(static_cast<int>(turn.samples))
      ->ReportAggregatesOnly(false);
  CollectingReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  if (failure) std::rethrow_exception(failure);

  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i].seconds = reporter.runs.at(i).real_accumulated_time;
    samples[i].cpu_seconds = reporter.runs.at(i).cpu_accumulated_time;
  }
  return samples;
}

}  // namespace warpgauge::bench
