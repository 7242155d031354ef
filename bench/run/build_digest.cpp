#include "run/build_digest.hpp"

#include <filesystem>
#include <string_view>

#include <fmt/format.h>
#include <link.h>

#include "isolation/process.hpp"

namespace warpgauge::bench {
namespace {

namespace fs = std::filesystem;

/// Adds a loaded library's size and time, since CUDA's own are too large to read.
int stamp_library(dl_phdr_info* library, std::size_t /*size*/, void* stamps) {
  const std::string_view name = library->dlpi_name;
  // The system's libraries hold no kernels, and differ among the nodes of a cluster.
  if (name.starts_with("/lib") || name.starts_with("/usr/lib")) return 0;
  std::error_code missing;
  const std::uintmax_t bytes = fs::file_size(name, missing);
  if (missing) return 0;
  *static_cast<std::string*>(stamps) +=
      fmt::format("{} {}\n", bytes, fs::last_write_time(name, missing).time_since_epoch().count());
  return 0;
}

}  // namespace

const std::string& build_digest() {
  static const std::string digest = [] {
    std::string code = file_text("/proc/self/exe");
    dl_iterate_phdr(stamp_library, &code);
    return fmt::format("{:016x}", std::hash<std::string>{}(code));
  }();
  return digest;
}

}  // namespace warpgauge::bench
