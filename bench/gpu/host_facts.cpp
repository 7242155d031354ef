#include "gpu/host_facts.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string_view>

#include <sys/resource.h>
#include <unistd.h>

#include "gpu/build_facts.hpp"
#include "warpgauge/core/parallel.hpp"
#include "warpgauge/internal/cgroup.hpp"

// `try` defines this in the program that it builds: the flags of the user's own sources.
extern "C" [[gnu::weak]] char warpgauge_program_flags[];

namespace warpgauge::bench {
namespace {

/// The rest of the first line that starts with `key`.
std::string value_in(const char* file, std::string_view key) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with(key)) continue;
    return line.substr(std::min(line.size(), line.find_first_not_of(" \t:", key.size())));
  }
  return {};
}

std::int64_t number_in(const char* file, std::string_view key) {
  return std::strtoll(value_in(file, key).c_str(), nullptr, 10);
}

}  // namespace

core::Machine describe_host() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  core::Machine machine;
  machine.host = name.data();
  machine.cpu = value_in("/proc/cpuinfo", "model name");
  machine.cores = usable_cores();
  machine.compiler_flags = build_facts().compiler_flags;
  if (warpgauge_program_flags != nullptr) {
    machine.compiler_flags =
        std::string(warpgauge_program_flags) + "; the library: " + machine.compiler_flags;
  }
  machine.commit = build_facts().commit;
  return machine;
}

std::int64_t free_host_bytes() {
  std::int64_t bytes = number_in("/proc/meminfo", "MemAvailable") * 1024;
  if (bytes == 0) bytes = sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
  bytes = std::min(bytes, core::cgroup_free_bytes().value_or(bytes));

  // `ulimit -v` and `ulimit -d` count the stacks of OpenMP's threads, so those start first.
  parallel_for(usable_cores(), [](std::int64_t) {}, 1);
  for (const auto& [resource, used] : {std::pair(RLIMIT_AS, "VmSize"), {RLIMIT_DATA, "VmData"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const auto most = static_cast<std::int64_t>(limit.rlim_cur);
    bytes = std::clamp<std::int64_t>(most - number_in("/proc/self/status", used) * 1024, 0, bytes);
  }
  return bytes;
}

std::string kernel_driver_version() {
  std::istringstream words(value_in("/proc/driver/nvidia/version", "NVRM version"));
  for (std::string word; words >> word;) {
    if (word.find_first_not_of("0123456789.") == std::string::npos) return word;
  }
  return "unknown";
}

}  // namespace warpgauge::bench
