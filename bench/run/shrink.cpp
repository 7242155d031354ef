#include "run/shrink.hpp"

#include <optional>

#include "gpu/stopwatch.hpp"
#include "workload/sizes.hpp"

namespace warpgauge::bench {
namespace {

constexpr double most_seconds = 5;

/// The case with one size changed, or nothing if the workload refuses that size.
std::optional<CaseResult> resized(const Registry& registry, CaseResult result,
                                  const std::string& name, std::int64_t size) {
  result.job.given = with_size(result.job.given, name, size);
  const auto problem = try_problem(registry.workload(result.job.experiment), result.job.given);
  if (!problem) return std::nullopt;
  result.chosen.id.params = problem->params;
  return result;
}

}  // namespace

CaseResult shrink(const Registry& registry, const RunCase& run, CaseResult failing) {
  // Each crash costs a new worker, and each hang a whole time-out.
  if (failing.outcome.verdict != Verdict::wrong || !failing.job.input.empty()) return failing;
  const std::vector<std::string> sizes = failing.job.size_params;
  const Stopwatch watch;
  for (const std::string& name : sizes) {
    std::int64_t passes = -1;
    std::int64_t fails = size_of(failing.chosen.id.params, name);
    while (fails - passes > 1 && watch.seconds() < most_seconds) {
      const std::int64_t size = (passes + fails) / 2;
      std::optional<CaseResult> smaller = resized(registry, failing, name, size);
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
