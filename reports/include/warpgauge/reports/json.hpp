#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>

#include "warpgauge/core/results.hpp"

namespace warpgauge::reports {

/// The text of results.json.
std::string results_text(const core::Results& results);

/// The results in such a text. Anything else is a UsageError that says why.
core::Results parse_results(std::istream& text);

/// Takes a results.json or a folder that holds one. Anything else is a UsageError that says why.
core::Results read_results(const std::filesystem::path& path);

}  // namespace warpgauge::reports
