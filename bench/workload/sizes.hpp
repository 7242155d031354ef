#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "warpgauge/bench/registry.hpp"

// A workload's problems at other sizes.

namespace warpgauge::bench {

/// The first index that an `int` cannot hold.
inline constexpr std::int64_t past_32_bits = std::int64_t{1} << 31;

/// The generated problem with these parameters, or null if the workload refuses them.
std::unique_ptr<WorkloadProblem> try_problem(const WorkloadEntry& workload,
                                             const ParamTexts& given);

/// `base` with each of `changes` in place of the entry of that name.
ParamTexts overridden(ParamTexts base, const ParamTexts& changes);

std::vector<const ParameterInfo*> size_parameters(const WorkloadEntry& workload);
/// The first value from `size` on that its rule allows.
std::int64_t allowed_size(const WorkloadEntry& workload, const std::string& name,
                          std::int64_t size);
/// `given` with that value.
ParamTexts with_size(const WorkloadEntry& workload, const ParamTexts& given,
                     const std::string& name, std::int64_t size);
/// `given` with every size rounded up to its rule, be it given or a default.
ParamTexts with_allowed_sizes(const WorkloadEntry& workload, ParamTexts given);

/// All of a problem's parameters, as a user would type them.
ParamTexts texts_of(const WorkloadProblem& problem);

std::int64_t size_of(const core::Params& params, const std::string& name);

std::int64_t total_bytes(const Problem& problem);

/// The host memory that deriving the tolerance takes for one input, or zero if none is derived.
std::int64_t yardstick_bytes(const WorkloadProblem& problem);

/// The length of the largest buffer. A struct counts as its members, since kernels index them so.
std::int64_t most_elements(const WorkloadProblem& problem);

/// Halves the sizes, the largest first, until `is_small_enough` or none of them can shrink.
std::unique_ptr<WorkloadProblem> smaller_relative(
    const WorkloadEntry& workload, const WorkloadProblem& large,
    const std::function<bool(const WorkloadProblem&)>& is_small_enough);

}  // namespace warpgauge::bench
