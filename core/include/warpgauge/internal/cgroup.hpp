#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

// The limits that a container or a scheduler such as Slurm sets through control groups, of version
// 1 or 2. A group is bound by the limits of all groups above it too. `root` stands for "/".

namespace warpgauge::core {

/// The cores that this process's CPU quota amounts to, rounded up. Nothing if there is no quota.
std::optional<int> cgroup_cores(const std::filesystem::path& root = "/");

/// The bytes that this process may still take. Nothing if there is no limit.
std::optional<std::int64_t> cgroup_free_bytes(const std::filesystem::path& root = "/");

}  // namespace warpgauge::core
