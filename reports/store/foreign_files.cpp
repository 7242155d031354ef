#include "store/foreign_files.hpp"

#include <cstdio>
#include <system_error>

#include <fmt/format.h>

#include "text.hpp"
#include "warpgauge/core/error.hpp"

namespace warpgauge::reports {

namespace fs = std::filesystem;

bool holds_data(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored);
}

void move_aside(const fs::path& path) {
  std::error_code error;
  fs::path kept = fs::path(path).replace_extension(".kept" + path.extension().string());
  for (int number = 2; fs::exists(fs::symlink_status(kept, error)); ++number) {
    kept = fs::path(path).replace_extension(
        fmt::format(".kept-{}{}", number, path.extension().string()));
  }
  const std::string fact = printable(path.string()) + " was not written by this warpgauge";
  fs::rename(path, kept, error);
  if (error) throw UsageError(fact + ", and cannot be moved aside: " + error.message());
  fmt::print(stderr, "{}, so it is kept as {}\n", fact, printable(kept.filename().string()));
}

}  // namespace warpgauge::reports
