#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

namespace warpgauge {

/// Replaces `path` with what `write` produces, keeps its mode, and creates any missing folders. A
/// pipe, a device or /dev/stdout is written directly. On failure the old file stays whole, and this
/// throws MachineError for a full disk and UsageError for any other cause.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(std::ostream&)>& write);
/// The same, for contents that are already in memory.
void write_atomically(const std::filesystem::path& path, std::string_view contents);
/// The same, for the contents and the mode of another file, which must not be empty.
void copy_atomically(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace warpgauge
