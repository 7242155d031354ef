// People post reports on pull requests, so those name neither a host nor a home folder.
#pragma once

#include <span>
#include <vector>

#include "warpgauge/core/results.hpp"

namespace warpgauge::reports {

/// Copies in which each home folder reads ~, and hosts are numbered, or unnamed if there is one.
std::vector<core::Results> for_sharing(std::span<const core::Results> runs);
core::Results for_sharing(const core::Results& results);

}  // namespace warpgauge::reports
