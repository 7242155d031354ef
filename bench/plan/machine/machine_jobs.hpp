#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "plan/experiment.hpp"
#include "plan/proposals.hpp"

// Planning for the experiments that measure the machine and not a workload.

namespace warpgauge::bench {

/// They join `quick`, `full` and `verify` unless paths are named, and else only run by name.
bool takes_part(const Request& request);

/// The sizes that the user gave for `parameter`, or else `fallback`.
std::vector<std::int64_t> sizes_given(const Selection& selection, std::string_view parameter,
                                      std::vector<std::int64_t> fallback);

Job bare_job(std::string experiment, const Request& request, const core::Params& params);

/// Adds the case if the selection picks it.
void add_case(Job& job, const Request& request, std::string_view variant, std::string_view path,
              const core::Params& params, std::int64_t device_bytes, std::int64_t host_bytes);

std::int64_t given_number(const Job& job, std::string_view name, std::int64_t fallback);

}  // namespace warpgauge::bench
