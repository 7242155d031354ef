#include <algorithm>

#include "warpgauge/bench/catalogue.hpp"

namespace warpgauge::bench {

Additions additions_to_builtins(const Registry& registry) {
  Registry builtins;
  add_builtins(builtins);

  Additions added;
  for (const WorkloadEntry& workload : registry.workloads()) {
    const auto builtin =
        std::ranges::find(builtins.workloads(), workload.name, &WorkloadEntry::name);
    const bool is_new = builtin == builtins.workloads().end();
    bool gained_variant = false;
    for (const VariantEntry& variant : workload.variants) {
      if (variant.name == "reference") continue;
      if (!is_new && std::ranges::count(builtin->variants, variant.name, &VariantEntry::name) > 0) {
        continue;
      }
      gained_variant = true;
      added.variants.push_back(variant.name);
      if (variant.on_host) added.cpu_variants.push_back(variant.name);
      if (variant.on_device) added.gpu_variants.push_back(variant.name);
    }
    if (is_new) added.new_workloads.push_back(workload.name);
    if (is_new || gained_variant) added.workloads.push_back(workload.name);
  }
  return added;
}

}  // namespace warpgauge::bench
