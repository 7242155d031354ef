// For a wheel, this stands in for the one file that would make it need Google Benchmark.

#include "gpu/host_facts.hpp"

std::vector<warpgauge::core::CpuCache> warpgauge::bench::cpu_caches() { return {}; }
