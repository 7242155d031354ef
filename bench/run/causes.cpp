#include "run/causes.hpp"

#include "workload/sizes.hpp"

namespace warpgauge::bench {

Cause find_cause(const Registry& registry, const RunCase& run, const CaseResult& failing) {
  if (!is_large(failing.job.stress)) return find_condition(run, failing);
  const WorkloadEntry& workload = registry.workload(failing.job.experiment);
  const auto large = workload.make(failing.job.given, {});
  const auto fits_any_gpu = [](const Problem& small) { return total_bytes(small) <= 32 << 10; };
  return find_condition(run, failing, texts_of(*smaller_relative(workload, *large, fits_any_gpu)));
}

}  // namespace warpgauge::bench
