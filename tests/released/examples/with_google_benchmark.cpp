// Your own Google Benchmark program, with warpgauge's validated cases beside your benchmarks.
// It is linked with axpy.cu, which registers the workload.

#include <cstdio>
#include <exception>
#include <numeric>
#include <vector>

#include <benchmark/benchmark.h>
#include <warpgauge/benchmark.hpp>

static void my_own_benchmark(benchmark::State& state) {
  const std::vector<float> values(1000, 1);
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(std::reduce(values.begin(), values.end()));
  }
}
BENCHMARK(my_own_benchmark);

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  warpgauge::register_benchmarks({.workloads = {"axpy"}});
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
