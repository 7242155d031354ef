#pragma once

#include <memory>

#include "runner/experiment.hpp"

namespace warpgauge::bench {

/// Throws Unsupported if the workload exempts itself from the stress, or gives it nothing to show.
void require_applies(const WorkloadEntry& workload, const Problem& problem, Stress stress);

/// Throws Unsupported if the variant says that it cannot take this problem under this stress.
void require_accepts(const VariantEntry& variant, const Problem& problem, Stress stress);

/// The same case. Its first call, which was a plain one, has passed, so a failure of a later call
/// is put down to the `graph` or the `races` stress.
std::unique_ptr<OpenCase> blaming_stress(std::unique_ptr<OpenCase> opened, Stress stress);

}  // namespace warpgauge::bench
