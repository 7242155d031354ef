// The files through which a child process takes its input and leaves its output.

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "isolation/process.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/internal/atomic_file.hpp"

namespace warpgauge::bench {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "warpgauge-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw MachineError(fmt::format("cannot create {}: {}", name, std::strerror(errno)));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(const std::string& name, const std::string& contents) const {
  write_atomically(path_ / name, contents);
  return path_ / name;
}

std::string file_text(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace warpgauge::bench
