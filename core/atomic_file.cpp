#include "warpgauge/internal/atomic_file.hpp"

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <fstream>
#include <locale>
#include <string>
#include <system_error>

#include <ext/stdio_filebuf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "warpgauge/core/error.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, int cause) {
  const std::string message =
      "cannot write " + path.string() + ": " + std::generic_category().message(cause);
  if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG) throw MachineError(message);
  throw UsageError(message);
}

/// Writes to a descriptor that `open` or `dup` has just returned, and closes it.
void write_to(int descriptor, const fs::path& shown,
              const std::function<void(std::ostream&)>& write) {
  if (descriptor < 0) refuse(shown, errno);
  errno = 0;
  __gnu_cxx::stdio_filebuf<char> file(descriptor, std::ios::out | std::ios::binary);
  if (!file.is_open()) refuse(shown, errno);
  std::ostream stream(&file);
  stream.imbue(std::locale::classic());
  write(stream);
  if (!stream || file.close() == nullptr) refuse(shown, errno != 0 ? errno : EIO);
}

/// The descriptor that a path such as /dev/stdout or /dev/fd/3 stands for, or -1.
int descriptor_named_by(const fs::path& path) {
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  int descriptor = -1;
  if (path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd") {
    const std::string name = path.filename();
    std::from_chars(name.data(), name.data() + name.size(), descriptor);
  }
  return descriptor;
}

/// Creates a file with the mode, and if allowed the owner and group, of `model`. Without such a
/// file it has the usual ones.
int create_like(const fs::path& model, const fs::path& path) {
  struct stat status{};
  if (stat(model.c_str(), &status) != 0) return creat(path.c_str(), 0666);
  const int descriptor = creat(path.c_str(), 0600);
  if (descriptor < 0) return descriptor;
  const bool has_group = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                         fchown(descriptor, -1, status.st_gid) == 0;
  // What one group was allowed must not pass to another.
  fchmod(descriptor, status.st_mode & (has_group ? 0777 : 0707));
  return descriptor;
}

void write_like(const fs::path& model, const fs::path& path,
                const std::function<void(std::ostream&)>& write) {
  std::error_code error;
  // A pipe or a terminal is opened anew, because its descriptor may be set not to wait.
  const int descriptor = descriptor_named_by(path);
  if (descriptor >= 0 && !fs::is_fifo(path, error) && !fs::is_character_file(path, error)) {
    // Opening a log file anew would give this writer its own position, and the program's next
    // message would then overwrite what it wrote.
    static_cast<void>(std::fflush(nullptr));  // What was printed earlier comes first.
    return write_to(dup(descriptor), path, write);
  }
  // A pipe or a device cannot be replaced.
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    return write_to(open(path.c_str(), O_WRONLY | O_APPEND), path, write);
  }
  const fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path) : path;
  error.clear();
  if (target.has_parent_path()) fs::create_directories(target.parent_path(), error);
  if (error) refuse(path, error.value());

  const fs::path draft = target.string() + ".draft-" + std::to_string(getpid());
  try {
    write_to(create_like(model, draft), path, write);
    fs::rename(draft, target, error);
    if (error) refuse(path, error.value());
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

}  // namespace

void copy_atomically(const fs::path& from, const fs::path& to) {
  std::ifstream source(from, std::ios::binary);
  write_like(from, to, [&](std::ostream& stream) { stream << source.rdbuf(); });
}

void write_atomically(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  write_like(path, path, write);
}

void write_atomically(const fs::path& path, std::string_view contents) {
  write_atomically(path, [&](std::ostream& stream) { stream << contents; });
}

}  // namespace warpgauge
