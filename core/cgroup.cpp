#include "warpgauge/internal/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "warpgauge/core/view.hpp"

namespace warpgauge::core {
namespace {

namespace fs = std::filesystem;

/// The folders of this process's groups for a controller, and of all groups above them.
std::vector<fs::path> group_folders(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream lines(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;  // empty in version 2, which has one tree for all
  std::string group;
  while (getline(lines, id, ':') && getline(lines, controllers, ':') && getline(lines, group)) {
    const bool is_named =
        ("," + controllers + ",").find("," + controller + ",") != std::string::npos;
    if (!is_named && !controllers.empty()) continue;
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& part : fs::path(group).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

/// The number that starts the file. It is zero for a missing file, and for "max".
std::int64_t number_in(const fs::path& file) {
  std::int64_t number = 0;
  std::ifstream(file) >> number;
  return number;
}

/// What the group's processes hold. The page cache is left out, since it gives way.
std::int64_t anonymous_bytes(const fs::path& folder) {
  std::ifstream lines(folder / "memory.stat");
  std::string key;
  for (std::int64_t bytes = 0; lines >> key >> bytes;) {
    if (key == "anon" || key == "total_rss") return bytes;
  }
  return 0;
}

}  // namespace

std::optional<int> cgroup_cores(const fs::path& root) {
  std::optional<int> least;
  for (const fs::path& folder : group_folders(root, "cpu")) {
    std::int64_t quota = number_in(folder / "cpu.cfs_quota_us");
    std::int64_t period = number_in(folder / "cpu.cfs_period_us");
    std::ifstream(folder / "cpu.max") >> quota >> period;
    if (quota <= 0 || period <= 0) continue;
    const auto cores = static_cast<int>(ceil_div(quota, period));
    least = std::min(least.value_or(cores), cores);
  }
  return least;
}

std::optional<std::int64_t> cgroup_free_bytes(const fs::path& root) {
  std::optional<std::int64_t> least;
  for (const fs::path& folder : group_folders(root, "memory")) {
    const std::int64_t limit =
        std::max(number_in(folder / "memory.max"), number_in(folder / "memory.limit_in_bytes"));
    if (limit <= 0) continue;
    const std::int64_t free = std::max<std::int64_t>(0, limit - anonymous_bytes(folder));
    least = std::min(least.value_or(free), free);
  }
  return least;
}

}  // namespace warpgauge::core
