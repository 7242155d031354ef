#include "warpgauge/reports/results_folder.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "store/foreign_files.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/internal/atomic_file.hpp"
#include "warpgauge/reports/json.hpp"
#include "warpgauge/reports/render.hpp"

namespace warpgauge::reports {
namespace {

namespace fs = std::filesystem;

bool holds_results(const fs::path& file) try {
  read_results(file);
  return true;
} catch (const UsageError&) {
  return false;
}

void keep_earlier(const fs::path& file) {
  if (!holds_results(file)) return move_aside(file);
  const fs::path previous = file.parent_path() / "results.previous.json";
  if (holds_data(previous) && !holds_results(previous)) move_aside(previous);
  copy_atomically(file, previous);
}

}  // namespace

ResultsFolder::ResultsFolder(const fs::path& folder) : file_(folder / "results.json") {
  std::error_code error;
  made_folder_ = fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) {
    throw UsageError(fmt::format("cannot write in {}: {}", folder.string(), error.message()));
  }
  if (fs::is_regular_file(file_) && access(file_.c_str(), R_OK) != 0) {
    throw UsageError(fmt::format("{} cannot be read, and so cannot be kept", file_.string()));
  }
  // A file system that has no locks for folders gives another error, and the run goes on.
  lock_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    throw UsageError(fmt::format(
        "another run is writing in {}; wait for it, or choose another folder", folder.string()));
  }
}

ResultsFolder::~ResultsFolder() {
  std::error_code not_empty;
  if (made_folder_) fs::remove(file_.parent_path(), not_empty);
  close(lock_);
}

core::Results ResultsFolder::take_over() {
  core::Results stored = read_results(file_);
  is_ours_ = true;
  return stored;
}

void ResultsFolder::save(const core::Results& results) {
  if (!is_ours_ && holds_data(file_)) keep_earlier(file_);
  is_ours_ = true;
  write_atomically(file_, results_text(results));
}

void save_with_reports(const core::Results& results, const std::filesystem::path& folder) {
  ResultsFolder held(folder);
  held.save(results);
  write_reports({&results, 1}, folder, {});
}

}  // namespace warpgauge::reports
