#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace warpgauge::bench {

/// A program and its arguments. No shell ever sees them, so each stays one argument.
using Command = std::vector<std::string>;

/// The command as a user could paste it into a shell.
std::string shell_text(std::span<const std::string> command);

/// The file of the running program.
std::filesystem::path this_program();

/// Looks on the PATH, and then in `other_folders`.
std::optional<std::filesystem::path> find_program(
    std::string_view name, const std::vector<std::filesystem::path>& other_folders = {});

/// One of NVIDIA's programs, from the PATH or where its installers put it. If it is missing, the
/// MachineError ends with `remedy`.
std::filesystem::path find_cuda_tool(std::string_view name, std::string_view remedy);

/// A child process. It is killed, with its own children, if it is still running at the end.
class Process {
 public:
  struct Options {
    int channel = -1;              // a descriptor that the child gets as `channel_descriptor`
    bool own_group = false;        // so that Ctrl-C reaches the parent alone
    std::filesystem::path output;  // if set, takes the child's stdout and stderr
  };
  static constexpr int channel_descriptor = 3;

  Process(const Command& command, const Options& options);
  ~Process() { kill(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The status as waitpid gives it, or nothing if the process outlasts `seconds`.
  std::optional<int> wait_for(double seconds);
  int wait();
  void kill();

 private:
  pid_t pid_ = 0;
  bool own_group_;
  std::optional<int> status_;
};

/// Runs the command to its end, and returns its exit status as a shell would.
int run_command(const Command& command, const std::filesystem::path& output = {});

/// Becomes the command, or throws.
[[noreturn]] void replace_process(const Command& command);

/// "was killed by signal 11 (Segmentation fault)" or "exited with status 7".
std::string ending_text(int status);

/// A new folder that is removed again.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  std::filesystem::path write(const std::string& name, const std::string& contents) const;

 private:
  std::filesystem::path path_;
};

/// The whole file, or nothing if it is missing.
std::string file_text(const std::filesystem::path& path);

}  // namespace warpgauge::bench
