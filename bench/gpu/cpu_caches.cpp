// This has a file to itself so that the Python package, which brings its own definition, does not
// need Google Benchmark.

#include <benchmark/benchmark.h>

#include "gpu/host_facts.hpp"

namespace warpgauge::bench {

std::vector<core::CpuCache> cpu_caches() {
  std::vector<core::CpuCache> caches;
  for (const auto& cache : benchmark::CPUInfo::Get().caches) {
    caches.push_back({cache.type, cache.level, cache.size, cache.num_sharing});
  }
  return caches;
}

}  // namespace warpgauge::bench
