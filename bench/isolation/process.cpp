#include "isolation/process.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu/stopwatch.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/core/parallel.hpp"
#include "warpgauge/internal/text.hpp"

namespace warpgauge::bench {

namespace fs = std::filesystem;

namespace {

std::vector<char*> c_arguments(const Command& command) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

MachineError cannot_start(const Command& command, int cause) {
  return MachineError{fmt::format("cannot start {}: {}", command[0], std::strerror(cause))};
}

}  // namespace

std::string shell_text(std::span<const std::string> command) {
  std::vector<std::string> words;
  std::ranges::transform(command, std::back_inserter(words), core::shell_word);
  return fmt::to_string(fmt::join(words, " "));
}

fs::path this_program() { return fs::read_symlink("/proc/self/exe"); }

Process::Process(const Command& command, const Options& options) : own_group_(options.own_group) {
  const std::vector<char*> arguments = c_arguments(command);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (options.channel >= 0) {
    posix_spawn_file_actions_adddup2(&actions, options.channel, channel_descriptor);
  }
  if (!options.output.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, options.output.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (own_group_) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  // By exec and not by fork alone, which hangs once OpenMP has started its threads.
  unpin_thread();
  const int error =
      posix_spawnp(&pid_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw cannot_start(command, error);
}

std::optional<int> Process::wait_for(double seconds) {
  const Stopwatch watch;
  while (!status_) {
    int status = 0;
    if (waitpid(pid_, &status, WNOHANG) != 0) return status_ = status;
    if (watch.seconds() >= seconds) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return status_;
}

int Process::wait() {
  while (!status_) {
    int status = 0;
    if (waitpid(pid_, &status, 0) >= 0 || errno != EINTR) status_ = status;
  }
  return *status_;
}

void Process::kill() {
  if (status_) return;
  ::kill(own_group_ ? -pid_ : pid_, SIGKILL);
  wait();
}

int run_command(const Command& command, const fs::path& output) {
  const int status = Process(command, {.output = output}).wait();
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void replace_process(const Command& command) {
  unpin_thread();
  execv(command[0].c_str(), c_arguments(command).data());
  throw cannot_start(command, errno);
}

std::string ending_text(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

}  // namespace warpgauge::bench
