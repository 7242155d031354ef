#include "run/causes.hpp"

#include "workload/sizes.hpp"

namespace warpgauge::bench {

namespace {

/// Whether the failure goes away, or becomes another, once no size is zero.
bool needs_empty_input(const WorkloadEntry& workload, const RunCase& run, CaseResult failing) {
  if (!is_empty(failing.job, failing.chosen) || !failing.job.input.empty()) return false;
  for (const std::string& name : failing.job.size_params) {
    if (size_of(failing.chosen.id.params, name) > 0) continue;
    failing.job.given = with_size(workload, failing.job.given, name, 1);
  }
  if (!try_problem(workload, failing.job.given)) return false;
  return run(failing.job, failing.chosen).cause != failing.outcome.cause;
}

}  // namespace

bool is_empty(const Job& job, const Case& chosen) {
  return std::ranges::any_of(job.size_params, [&](const std::string& name) {
    return size_of(chosen.id.params, name) == 0;
  });
}

Cause find_cause(const WorkloadEntry& workload, const RunCase& run, const CaseResult& failing) {
  if (!is_large(failing.job.stress)) {
    const Cause condition = find_condition(run, failing);
    if (condition != Cause::none) return condition;
    return needs_empty_input(workload, run, failing) ? Cause::empty_input : Cause::none;
  }
  const auto large = workload.make(failing.job.given, {});
  const auto fits_any_gpu = [](const Problem& small) { return total_bytes(small) <= 32 << 10; };
  return find_condition(run, failing, texts_of(*smaller_relative(workload, *large, fits_any_gpu)));
}

}  // namespace warpgauge::bench
