#include "compiler/object_cache.hpp"

#include <array>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include "warpgauge/internal/atomic_file.hpp"

namespace warpgauge::bench {
namespace {

namespace fs = std::filesystem;

/// The headers in a make rule, which follow its target, a colon and the source. A backslash goes
/// before a space in a name, and before the end of a line.
std::vector<fs::path> headers_in(const std::string& rule) {
  std::vector<fs::path> files;
  std::istringstream words(rule.substr(rule.find(": ") + 1));
  std::string name;
  for (std::string word; words >> word;) {
    if (word == "\\") continue;
    name += word;
    if (name.ends_with('\\')) {
      name.back() = ' ';
    } else {
      files.emplace_back(std::exchange(name, {}));
    }
  }
  if (!files.empty()) files.erase(files.begin());
  return files;
}

/// Changes whenever the file does. A missing file has a stamp too.
std::string stamp_of(const fs::path& file) {
  std::error_code ignored;
  return fmt::format("{}/{}", fs::last_write_time(file, ignored).time_since_epoch().count(),
                     fs::file_size(file, ignored));
}

}  // namespace

CachedObject::CachedObject(const fs::path& folder, const fs::path& source, const Command& command)
    : source_(fs::canonical(source)),
      compiler_(command.front()),
      object_(folder / fmt::format("{}-{:x}.o", source.stem().string(), fs::hash_value(source_))),
      record_(fs::path(object_).replace_extension("txt")) {
  // -arch=native means something else on each machine that shares the folder.
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  recipe_ =
      fmt::format("{} {} {}\n", host.data(), fs::current_path().string(), shell_text(command));
}

bool CachedObject::restore(const fs::path& target) const {
  const std::string record = file_text(record_);
  if (!record.starts_with(recipe_)) return false;
  std::istringstream lines(record.substr(recipe_.size()));
  std::string stamp;
  for (fs::path file; lines >> stamp >> file;) {
    if (stamp != stamp_of(file)) return false;
  }
  std::error_code error;
  return fs::copy_file(object_, target, error);
}

void CachedObject::store(const fs::path& object, const fs::path& dependencies) const {
  std::vector<fs::path> files = headers_in(file_text(dependencies));
  files.insert(files.end(), {source_, compiler_});
  std::ostringstream record;
  record << recipe_;
  for (const fs::path& file : files) {
    // The compiler saw some files through a link in a temporary folder.
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    if (error || fs::last_write_time(real) > start_) return;
    record << stamp_of(real) << ' ' << real << '\n';
  }
  fs::create_directories(object_.parent_path());
  fs::remove(record_);
  write_atomically(object_, file_text(object));
  write_atomically(record_, record.str());
}

}  // namespace warpgauge::bench
