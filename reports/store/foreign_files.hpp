// A folder of results may hold a user's own file under one of the names that warpgauge writes.
#pragma once

#include <filesystem>

namespace warpgauge::reports {

/// Whether replacing this path would lose anything.
bool holds_data(const std::filesystem::path& path);

/// Renames report.md to report.kept.md, or to report.kept-2.md if that exists, and says so on
/// standard error.
void move_aside(const std::filesystem::path& path);

}  // namespace warpgauge::reports
