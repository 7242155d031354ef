// Where other programs are installed.

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <sstream>

#include <fmt/format.h>
#include <unistd.h>

#include "isolation/process.hpp"
#include "warpgauge/core/error.hpp"

namespace warpgauge::bench {

namespace fs = std::filesystem;

std::optional<fs::path> find_program(std::string_view name,
                                     const std::vector<fs::path>& other_folders) {
  std::vector<fs::path> folders;
  const char* variable = std::getenv("PATH");
  std::istringstream list(variable != nullptr ? variable : "");
  for (std::string folder; std::getline(list, folder, ':');) folders.emplace_back(folder);
  folders.insert(folders.end(), other_folders.begin(), other_folders.end());
  for (const fs::path& folder : folders) {
    fs::path program = folder / name;
    std::error_code ignored;
    if (fs::is_regular_file(program, ignored) && access(program.c_str(), X_OK) == 0) return program;
  }
  return std::nullopt;
}

fs::path find_cuda_tool(std::string_view name, std::string_view remedy) {
  std::vector<fs::path> folders;
  for (const char* variable : {"CUDA_PATH", "CUDA_HOME"}) {
    if (const char* root = std::getenv(variable)) folders.push_back(fs::path(root) / "bin");
  }
  folders.emplace_back("/usr/local/cuda/bin");
  for (const char* product : {"/opt/nvidia/nsight-systems", "/opt/nvidia/nsight-compute"}) {
    std::error_code ignored;
    std::vector<fs::path> versions(fs::directory_iterator(product, ignored), {});
    std::ranges::sort(versions, std::greater{});
    for (const fs::path& version : versions) {
      // Nsight Compute carries a copy of nsys.
      folders.insert(folders.end(), {version, version / "bin", version / "host/target-linux-x64"});
    }
  }
  if (const auto found = find_program(name, folders)) return *found;
  throw MachineError(fmt::format("{} was not found; {}", name, remedy));
}

}  // namespace warpgauge::bench
