#include "compiler/build_program.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <sstream>
#include <thread>

#include <fmt/ranges.h>

#include "compiler/object_cache.hpp"
#include "isolation/process.hpp"
#include "warpgauge/core/error.hpp"
#include "warpgauge/core/parallel.hpp"
#include "warpgauge/internal/atomic_file.hpp"

namespace warpgauge::bench {
namespace {

namespace fs = std::filesystem;

/// The compiler's arguments for this copy of warpgauge, which its build and installation each
/// store, one to a line.
Command library_arguments() {
  const fs::path bin = this_program().parent_path();
  for (const fs::path& file :
       {bin / "try-arguments.txt", bin / WARPGAUGE_INSTALLED_TRY_ARGUMENTS}) {
    std::istringstream lines(file_text(file));
    Command arguments;
    for (std::string line; std::getline(lines, line);) {
      constexpr std::string_view placeholder = "@BIN@";
      const std::size_t at = line.find(placeholder);
      if (at != std::string::npos) line.replace(at, placeholder.size(), bin.string());
      if (!line.empty()) arguments.push_back(line);
    }
    if (!arguments.empty()) return arguments;
  }
  throw MachineError(
      "this program is apart from its headers and libraries; use an installed "
      "warpgauge, or the one in its build folder");
}

Command joined(Command first, const Command& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The default flags that the user's own do not replace, and then the user's.
Command all_flags(const Command& own) {
  const auto has = [&](std::string_view prefix) {
    return std::ranges::any_of(own,
                               [&](const std::string& flag) { return flag.starts_with(prefix); });
  };
  Command flags{"--extended-lambda", "-Xcompiler=-fopenmp"};
  if (!has("-std") && !has("--std")) flags.emplace_back("-std=c++20");
  if (!has("-O") && !has("--optimize")) flags.emplace_back("-O3");
  if (!has("-G") && !has("--device-debug")) flags.emplace_back("-lineinfo");
  const bool has_gpu = fs::exists("/dev/nvidiactl") || fs::exists("/dev/dxg");
  const std::array targets{"-arch", "--gpu-architecture", "-gencode", "--generate-code"};
  if (has_gpu && std::ranges::none_of(targets, has)) flags.emplace_back("-arch=native");
  return joined(flags, own);
}

/// One run of nvcc. It has a process group of its own, so that all of its children can be stopped,
/// and leaves its temporary files in `folder`, so that they can be removed.
class Compiler {
 public:
  Compiler(const Command& command, const fs::path& folder)
      : process_(joined({"env", "TMPDIR=" + folder.string()}, command),
                 {.own_group = true, .output = {}}) {}

  bool succeeds(const std::function<void()>& poll) {
    while (!process_.wait_for(0)) {
      poll();
      std::this_thread::sleep_for(std::chrono::milliseconds(25));
    }
    return process_.wait() == 0;
  }

 private:
  Process process_;
};

/// The source's text, with a line before it that keeps its name in `__FILE__` and in messages.
std::string under_own_name(const fs::path& source) {
  std::string name;
  for (const unsigned char letter : source.string()) name += fmt::format("\\{:03o}", letter);
  const std::string text = file_text(source);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return fmt::format("#line 1 \"{}\"\n{}", name,
                     text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

/// A source that is being compiled. nvcc puts its file names through a shell, so it works in a
/// folder of ours, on plain names.
class Compilation {
 public:
  Compilation(fs::path source, const Command& nvcc, fs::path folder, CachedObject cached)
      : source_(std::move(source)),
        folder_(std::move(folder)),
        cached_(std::move(cached)),
        compiler_(joined(nvcc, prepare()), folder_) {}

  void finish(const std::function<void()>& poll) {
    if (!compiler_.succeeds(poll)) throw UsageError(source_.string() + " does not compile");
    cached_.store(folder_ / "object.o", folder_ / "object.d");
  }

 private:
  Command prepare() const {
    fs::create_directory_symlink(fs::absolute(source_).parent_path(), folder_ / "source");
    const bool is_plain =
        shell_text(Command{source_}) == source_ && !source_.string().starts_with('-');
    fs::path name = source_;
    if (!is_plain || source_.extension() != ".cu") {
      name = folder_ / fmt::format("kernel{}.cu", folder_.filename().string());
      write_atomically(name, under_own_name(source_));
    }
    // With -I, a file beside the source could hide a standard header, as a program named `new`
    // would.
    return {"-c",
            name,
            "-Xcompiler=-iquote" + (folder_ / "source").string(),
            "-o",
            folder_ / "object.o",
            "-MD",
            "-MF",
            folder_ / "object.d"};
  }

  fs::path source_;
  fs::path folder_;
  CachedObject cached_;
  Compiler compiler_;
};

/// A source file that tells the library what the user's code was compiled with.
std::string flags_source(const std::string& text) {
  // As numbers, so that no flag can be taken for code.
  const std::vector<int> letters(text.begin(), text.end());
  return fmt::format("extern \"C\" {{ char warpgauge_program_flags[] = {{{}, 0}}; }}\n",
                     fmt::join(letters, ", "));
}

/// Links files of the compiler's folder into `program` there. nvcc writes their paths into the
/// program, and --resume needs the same bytes each time, so the folder gets a name that is fixed.
Command link_command(const fs::path& nvcc, const Command& files) {
  Command link{"sh", "-c", R"(exec "$0" -o "$TMPDIR/program" "$@" 9<"$TMPDIR")", nvcc};
  for (const std::string& file : files) link.push_back("/proc/self/fd/9/" + file);
  return link;
}

bool defines_main(const fs::path& object) {
  const fs::path symbols = object.parent_path() / "symbols.txt";
  run_command({"nm", "--portability", "--defined-only", object}, symbols);
  return ("\n" + file_text(symbols)).find("\nmain ") != std::string::npos;
}

}  // namespace

bool build_program(const ProgramBuild& build) {
  const auto& [sources, flags, program, compiling, poll] = build;
  for (const fs::path& source : sources) {
    if (!fs::is_regular_file(source)) throw UsageError(source.string() + ": no such file");
  }
  const fs::path nvcc =
      find_cuda_tool("nvcc", "install the CUDA toolkit, or use the project's environment.yml");
  const Command used = all_flags(flags);
  const Command options = joined(used, library_arguments());
  const Command command = joined({nvcc}, options);

  const TemporaryFolder work;
  std::deque<Compilation> running;
  Command objects;
  for (const fs::path& source : sources) {
    const fs::path folder = work / std::to_string(objects.size());
    fs::create_directory(folder);
    objects.push_back(folder.filename() / "object.o");
    CachedObject cached(program.string() + ".objects", source, command);
    if (cached.restore(folder / "object.o")) continue;
    if (std::ssize(running) == usable_cores()) {
      running.front().finish(poll);
      running.pop_front();
    }
    compiling(source);
    running.emplace_back(source, command, folder, std::move(cached));
  }
  for (Compilation& each : running) each.finish(poll);

  const bool has_main = std::ranges::any_of(
      objects, [&](const std::string& object) { return defines_main(work / object); });
  work.write("flags.cpp", flags_source("nvcc " + shell_text(used)));
  objects.emplace_back("flags.cpp");
  if (!Compiler(joined(link_command(nvcc, objects), options), work.path()).succeeds(poll)) {
    throw UsageError("the program does not link; libraries go after --, as in: -- -lcublas");
  }
  fs::create_directories(program.parent_path());
  fs::remove(program);  // It may be running.
  fs::copy_file(work / "program", program);
  poll();
  return has_main;
}

}  // namespace warpgauge::bench
