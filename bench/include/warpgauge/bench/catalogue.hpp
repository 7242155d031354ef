#pragma once

#include <string>
#include <vector>

#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

void add_builtins(Registry& registry);

/// The built-in workloads and all that this program's own files register.
Registry program_registry();

/// What a registry holds beyond the built-in workloads and variants, by name.
struct Additions {
  std::vector<std::string> new_workloads;
  std::vector<std::string> workloads;  // the new ones, and the built-in ones that gained a variant
  std::vector<std::string> variants;
  std::vector<std::string> cpu_variants;  // those that can run with no GPU
  std::vector<std::string> gpu_variants;
};

Additions additions_to_builtins(const Registry& registry);

}  // namespace warpgauge::bench
