#include "run/shrink.hpp"

#include <optional>

#include "gpu/stopwatch.hpp"
#include "workload/preconditions.hpp"
#include "workload/sizes.hpp"

namespace warpgauge::bench {
namespace {

constexpr double most_seconds = 5;

/// The case with one size changed, or nothing if the workload refuses that size.
std::optional<CaseResult> resized(const WorkloadEntry& workload, CaseResult result,
                                  const std::string& name, std::int64_t size) {
  result.job.given = with_size(workload, result.job.given, name, size);
  const auto problem = try_problem(workload, result.job.given);
  if (!problem) return std::nullopt;
  result.chosen.id.params = problem->params;
  result.chosen.chunk_unit = chunk_unit_for(workload, *problem);
  return result;
}

}  // namespace

CaseResult shrink(const WorkloadEntry& workload, const RunCase& run, CaseResult failing) {
  // Each crash costs a new worker, and each hang a whole time-out.
  if (failing.outcome.verdict != Verdict::wrong || !failing.job.input.empty()) return failing;
  const std::vector<std::string> sizes = failing.job.size_params;
  const Stopwatch watch;
  for (const std::string& name : sizes) {
    std::int64_t passes = -1;
    std::int64_t fails = size_of(failing.chosen.id.params, name);
    while (fails - passes > 1 && watch.seconds() < most_seconds) {
      const std::int64_t middle = (passes + fails) / 2;
      const std::int64_t size = allowed_size(workload, name, middle);
      if (size >= fails) {
        fails = middle;  // No size between the two is allowed.
        continue;
      }
      std::optional<CaseResult> smaller = resized(workload, failing, name, size);
      if (smaller) smaller->outcome = run(smaller->job, smaller->chosen);
      if (smaller && smaller->outcome.verdict == Verdict::wrong &&
          smaller->outcome.cause == failing.outcome.cause) {
        failing = std::move(*smaller);
        fails = size;
      } else {
        passes = size;
      }
    }
  }
  return failing;
}

}  // namespace warpgauge::bench
