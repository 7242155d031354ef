#include "warpgauge/bench/job.hpp"

#include <fmt/format.h>

#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {

bool takes_batches(const Case& chosen) {
  return chosen.kind == core::Kind::workload && core::path_named(chosen.id.path).is_resident();
}

void set_launch(Case& chosen, Launch launch) {
  if (!takes_batches(chosen)) return;
  chosen.launch = launch;
  std::erase_if(chosen.id.conditions, [](const auto& entry) { return entry.first == "launch"; });
  if (names_a_batch(launch)) {
    chosen.id.conditions.emplace_back("launch", launch_names[static_cast<int>(launch)]);
  }
}

std::string range_name(const core::CaseId& id) {
  return fmt::format("{}.{}.{}", id.workload, id.variant, id.path);
}

}  // namespace warpgauge::bench
