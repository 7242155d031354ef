#pragma once

#include <memory>

#include "cases/experiment.hpp"

namespace warpgauge::bench {

/// What stands between a failure's cause and its diagnosis.
inline constexpr const char* before_evidence = ". Seen: ";

/// Whether a case under this stress begins with a plain call, which is then its own control.
inline bool starts_plainly(Stress stress) {
  return stress == Stress::graph || stress == Stress::races;
}

/// Throws Unsupported if the workload exempts itself from the stress, or gives it nothing to show.
void require_applies(const WorkloadEntry& workload, const Problem& problem, Stress stress);

/// Throws Unsupported if the variant says that it cannot take this problem under this stress.
void require_accepts(const VariantEntry& variant, const Problem& problem, Stress stress);

/// The same case, whose first call has passed. If that was a plain one, a failure of a later call
/// is put down to the stress.
std::unique_ptr<OpenCase> blaming_stress(std::unique_ptr<OpenCase> opened, Stress stress);

}  // namespace warpgauge::bench
