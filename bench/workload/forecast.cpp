#include "workload/forecast.hpp"

#include <cmath>

#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "problem/dataset.hpp"
#include "warpgauge/core/units.hpp"
#include "workload/preconditions.hpp"
#include "workload/sizes.hpp"
#include "workload/workload_job.hpp"

namespace warpgauge::bench {
namespace {

/// A relative with about 1 / 2^halvings of the bytes.
std::unique_ptr<WorkloadProblem> pilot_for(const WorkloadEntry& workload,
                                           const WorkloadProblem& large, int halvings) {
  return smaller_relative(workload, large, [&](const WorkloadProblem& smaller) {
    return total_bytes(smaller) <= total_bytes(large) >> halvings;
  });
}

double growth(const WorkloadProblem& pilot, const WorkloadProblem& large) {
  return static_cast<double>(total_bytes(large)) / static_cast<double>(total_bytes(pilot));
}

}  // namespace

void require_host_memory(const WorkloadProblem& problem, const Inventory& inventory) {
  // An output is held as the reference's and as the variant's.
  std::int64_t bytes =
      yardstick_bytes(problem) + (inventory.shares_memory ? total_bytes(problem) : 0);
  for (const BufferSpec& spec : problem.buffers) {
    bytes += spec.bytes() * ((spec.is_read() ? 1 : 0) + (spec.is_written() ? 2 : 0));
  }
  if (bytes <= inventory.free_host_bytes) return;
  throw CaseFailure(
      Verdict::out_of_memory,
      fmt::format("needs {} of host memory, and {} is free",
                  core::format_bytes(static_cast<double>(bytes)),
                  core::format_bytes(static_cast<double>(inventory.free_host_bytes))));
}

void require_quick_reference(const WorkloadEntry& workload, const WorkloadReference& source,
                             double most_seconds) {
  constexpr double long_enough_to_tell = 0.2;
  constexpr int most_halvings = 20;
  double earlier_seconds = HUGE_VAL;
  double foreseen = 0;
  for (int halvings = most_halvings; halvings >= 4; halvings -= 2) {
    const auto pilot = pilot_for(workload, *source.problem, halvings);
    const Stopwatch watch;
    const Dataset data(*pilot, first_inputs(*pilot, 1), source.gpu);
    const double seconds = watch.seconds();
    // A pilot is four times the one before. At over ten times the cost, the work is not linear.
    const int power = seconds > 10 * earlier_seconds ? 2 : 1;
    foreseen = seconds * std::pow(growth(*pilot, *source.problem), power);
    // One slow pilot alone may have been a hiccup of the machine's.
    if (halvings < most_halvings && earlier_seconds > long_enough_to_tell) break;
    earlier_seconds = seconds;
  }
  if (foreseen <= most_seconds) return;
  throw Unsupported(fmt::format("its reference would take over {} s", most_seconds));
}

void require_quick_call(const WorkloadEntry& workload, const WorkloadProblem& large,
                        Session& session, const Case& chosen, double most_seconds) {
  constexpr int halvings = 8;
  const VariantEntry& entry = workload.variant(chosen.id.variant);
  const std::unique_ptr<WorkloadProblem> pilot =
      pilot_for(restricted_to(workload, {entry}), large, halvings);
  Buffers buffers(session.memory(), Memory::device, *pilot);
  buffers.load(first_inputs(*pilot, 1).views);
  const auto path = make_path({session, *pilot, core::device_path, buffers});
  VariantInUse variant{entry, tuning_of(chosen)};
  path->use(variant);

  // The first call loads the code, and another program may hold up any one.
  constexpr int most_calls = 4;
  double foreseen = 0;
  for (int call = 0; call < most_calls; ++call) {
    buffers.restore();
    foreseen = path->sample(false).seconds * growth(*pilot, large);
    if (foreseen <= most_seconds) return;
  }
  throw Unsupported(fmt::format("one call would take over {:.3g} s", most_seconds));
}

}  // namespace warpgauge::bench
