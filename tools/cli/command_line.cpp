#include <array>
#include <csignal>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <new>
#include <string_view>

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands.hpp"
#include "gpu/build_facts.hpp"
#include "interruption.hpp"
#include "printing.hpp"
#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/internal/nearest.hpp"
#include "warpgauge/run.hpp"

namespace warpgauge::tools {
namespace {

struct Subcommand {
  std::string_view name;
  int (*run)(const Invocation&);
  std::string_view about;
};

constexpr std::array<Subcommand, 12> commands{{
    {"list", list_command, "show the workloads, their parameters and variants, and the paths"},
    {"run", run_command, "time and validate variants, and write the results and reports"},
    {"verify", verify_command, "checks only: edge sizes, hard inputs, several seeds"},
    {"audit", audit_command, "test a workload's check with spoiled answers"},
    {"compute", compute_command, "write one validated answer"},
    {"report", report_command, "make reports from stored results"},
    {"compare", compare_command, "fail if a run is slower than another, or has new failures"},
    {"profile", profile_command, "run one case under Nsight Compute or Nsight Systems"},
    {"merge", merge_command, "join the results of shards"},
    {"pitfalls", pitfalls_command, "show the harness catching deliberately broken kernels"},
    {"try", try_command, "compile your own file, verify it, and race it"},
    {"new", new_command, "write a starting file for your own variant"},
}};

void print_help(std::FILE* stream) {
  print_to(stream,
           "Usage: warpgauge COMMAND [OPTIONS]\n\nBenchmarks CUDA kernels, and checks "
           "every output against a CPU reference.\n\n");
  for (const Subcommand& command : commands) {
    print_to(stream, "  {:10}{}\n", command.name, command.about);
  }
  print_to(stream,
           "\n`warpgauge COMMAND --help` gives its options and an example.\n"
           "Exit status: 0 all well; 1 a wrong result, crash or regression; 2 bad usage or "
           "input;\n3 the machine lacks what was asked for.\n");
}

int dispatch(const std::string& program, const Arguments& whole) {
  if (whole.empty()) {
    print_help(stderr);
    return exit_status::usage;
  }
  const std::string& first = whole.front();
  if (first == "help" && whole.size() > 1 && !whole[1].starts_with('-')) {
    return dispatch(program, {whole[1], "--help"});
  }
  if (first == "--help" || first == "-h" || first == "help") {
    print_help(stdout);
    return exit_status::ok;
  }
  if (first == "--version") {
    print_to(stdout, "warpgauge {} ({})\n", bench::build_facts().version,
             bench::build_facts().commit);
    return exit_status::ok;
  }
  const Subcommand& command = find_named(commands, "command", first);
  const Registry registry = bench::program_registry();
  Arguments command_line = whole;
  command_line.insert(command_line.begin(), program);
  return command.run({registry, command_line, {whole.begin() + 1, whole.end()}});
}

int complain(const char* message, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "warpgauge: %s\n", message);
  return status;
}

/// This allocates nothing, since memory may be what the machine lacks.
int blame_machine(const char* message) {
  complain(message, exit_status::machine);
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    std::fprintf(stderr,
                 "warpgauge: `ulimit -v` allows %ju KiB of address space. The cpu path needs its "
                 "buffers and a stack for each core, and CUDA reserves many GiB\n",
                 static_cast<std::uintmax_t>(limit.rlim_cur >> 10));
  }
  return exit_status::machine;
}

/// A full disk loses what was printed, but a reader that has left wanted no more.
void require_printed() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  struct stat output{};
  fstat(STDOUT_FILENO, &output);
  if (S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode)) return;
  throw MachineError("cannot write the standard output; is the disk full?");
}

}  // namespace

int run_command_line(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past the limit then fails like one to a full disk
  std::signal(SIGPIPE,
              [](int) {});  // Unlike SIG_IGN, a handler is not passed on to other programs.
  try {
    serve_if_worker(argc, argv);
    const int status = dispatch(argv[0], {argv + 1, argv + argc});
    require_printed();
    return status;
  } catch (const Interrupted& interrupted) {
    return complain(interrupted.what(), 128 + interrupted.signal);
  } catch (const UsageError& error) {
    return complain(error.what(), exit_status::usage);
  } catch (const std::filesystem::filesystem_error& error) {
    return complain(error.what(), exit_status::usage);
  } catch (const MachineError& error) {
    return blame_machine(error.what());
  } catch (const std::bad_alloc&) {
    return blame_machine("out of memory");
  } catch (const std::system_error& error) {
    return blame_machine(error.what());  // such as a thread that cannot start
  } catch (const std::exception& error) {
    return complain(error.what(), exit_status::wrong);
  }
}

}  // namespace warpgauge::tools
