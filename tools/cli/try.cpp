#include <algorithm>
#include <filesystem>

#include "compiler/build_program.hpp"
#include "interruption.hpp"
#include "isolation/process.hpp"
#include "isolation/supervisor.hpp"
#include "printing.hpp"
#include "problem/cause.hpp"
#include "run.hpp"
#include "targets.hpp"
#include "warpgauge/bench/catalogue.hpp"

namespace warpgauge::tools {
namespace {

namespace fs = std::filesystem;

// Tells the program that `try` has built to go on with the checks.
constexpr const char* built_argument = "--built";

/// A line for each weak check. One may crash on a spoiled answer, so the audit has its own process.
std::string weak_checks(const Arguments& workloads, double timeout_seconds) {
  if (workloads.empty()) return {};
  bench::Command command{bench::this_program(), "audit", "--brief"};
  command.insert(command.end(), workloads.begin(), workloads.end());
  const bench::TemporaryFolder folder;
  if (!bench::Process(command, {.output = folder / "log"}).wait_for(timeout_seconds)) {
    return "The checks were not tested, since `audit` outlasted the time-out.\n";
  }
  return bench::file_text(folder / "log");
}

/// Selects those of the user's variants that this machine can run on the selected paths.
void select_added_variants(const Invocation& call, const bench::Additions& added, Setup& setup) {
  Arguments& paths = setup.selection.paths;
  if (!bench::Supervisor(call.registry, setup.options.settings).inventory().machine.gpu) {
    if (added.cpu_variants.empty()) {
      throw MachineError("it compiles, but its variants need a GPU, and there is none");
    }
    if (paths.empty()) paths = {"cpu"};
  }
  const auto cpu_paths = std::ranges::count(paths, "cpu");
  Arguments& variants = setup.selection.variants;
  variants = added.variants;
  if (paths.empty()) return;
  if (cpu_paths == 0) variants = added.gpu_variants;
  if (cpu_paths == std::ssize(paths)) variants = added.cpu_variants;
  if (variants.empty()) throw UsageError("no variant of the file runs on the selected paths");
}

/// Whether one of the variants that were verified is still worth timing.
bool any_passed(const Registry& registry, const bench::Selection& verified,
                const std::vector<core::Failure>& failures) {
  for (const std::string& workload : verified.workloads) {
    for (const VariantEntry& variant : registry.workload(workload).variants) {
      const auto condemns = [&](const core::Failure& failure) {
        return failure.id.workload == workload && failure.id.variant == variant.name &&
               !bench::is_undeclared_limit(failure);
      };
      if (std::ranges::count(verified.variants, variant.name) > 0 &&
          std::ranges::none_of(failures, condemns)) {
        return true;
      }
    }
  }
  return false;
}

/// Verifies what the user's file added, and then races it against the rest.
int verify_and_race(const Invocation& call, Setup setup, const Outputs& outputs) {
  hold_piped_input(setup);
  const bench::Additions added = bench::additions_to_builtins(call.registry);
  if (added.variants.empty()) {
    throw UsageError(
        "the file registers no Variant<...> and has no main; `warpgauge new` writes a variant");
  }
  setup.selection.workloads = added.workloads;
  setup.selection.usual_paths = {"device", "pinned"};
  if (!added.cpu_variants.empty()) setup.selection.usual_paths.emplace_back("cpu");

  const std::string warnings =
      weak_checks(added.new_workloads, setup.options.isolation.timeout_seconds);
  print_to(stderr, "{}", warnings);

  Setup verifying = setup;
  verifying.options.all_devices = false;
  verifying.options.budget_seconds = 0;
  if (setup.selection.variants.empty()) select_added_variants(call, added, verifying);
  std::vector<core::Failure>& failures = setup.options.known_failures;
  const int verdict = verify_suite(verifying, {}, failures);
  if (verdict != exit_status::ok && !any_passed(call.registry, verifying.selection, failures)) {
    return verdict;
  }
  const int status = run_suite(setup, outputs);
  std::fflush(stdout);
  print_to(stderr, "{}", warnings);  // The tables have scrolled the first ones away.
  return status;
}

void add_build_options(Options& options, std::string& program, Arguments& passed) {
  options.text("program", "FILE", "where to keep the program (default FILE.warpgauge)", program);
  const auto pass_through = [&](const char* name, const char* value_name, const std::string& flag) {
    options.repeated(name, value_name, "passed to nvcc",
                     [&passed, flag](const std::string& text) { passed.push_back(flag + text); });
  };
  pass_through("include,I", "DIR", "-I");
  pass_through("define,D", "NAME=VALUE", "-D");
  pass_through("library-path,L", "DIR", "-L");
  pass_through("library,l", "NAME", "-l");
}

/// The options of `run` would not reach such a program.
void require_only_build_options(const Arguments& arguments) try {
  std::string program;
  Arguments passed;
  Options options({}, {}, {});
  add_build_options(options, program, passed);
  options.parse(arguments);
} catch (const UsageError&) {
  throw UsageError(
      "the program has a main of its own, so `try` takes only the options that build it; "
      "warpgauge::compare takes the others as CompareSettings");
}

}  // namespace

int try_command(const Invocation& call) {
  Setup setup(call);
  Outputs outputs;
  Arguments passed;
  std::string program;
  Options options(
      "try FILE.cu... [OPTIONS] [-- NVCC_FLAGS]",
      "Compiles files of your own variants or workloads, verifies them, and races those that pass\n"
      "against the built-in variants, on `device` and `pinned` unless paths are named. The "
      "program\n"
      "that it builds has every command. A file with a main of its own is compiled and run.",
      "try my_kernel.cu --param n=2^24 --path device -- --use_fast_math");
  add_build_options(options, program, passed);
  add_run_options(options, setup, outputs);

  const auto dashes = std::ranges::find(call.arguments, "--");
  Arguments arguments = normalise_benchmark_flags({call.arguments.begin(), dashes});
  const bool is_built = std::erase(arguments, built_argument) > 0;
  if (!options.parse(arguments)) return exit_status::ok;
  const Arguments operands = options.operands(1, any_number);
  if (is_built) return verify_and_race(call, setup, outputs);

  if (dashes != call.arguments.end()) passed.insert(passed.end(), dashes + 1, call.arguments.end());
  const Files sources(operands.begin(), operands.end());
  if (program.empty()) program = sources.front().stem().string() + ".warpgauge";
  if (!fs::path(program).has_parent_path()) program.insert(0, "./");
  require_safe_targets({program}, sources);
  defer_interruptions();
  const auto announce = [](const fs::path& source) {
    print_to(stderr, "Compiling {}\n", source.string());
  };
  if (bench::build_program({sources, passed, program, announce, throw_if_interrupted})) {
    require_only_build_options(arguments);
    bench::replace_process({program});
  }
  print_to(stderr, "Built {}, which can be profiled: {} profile ...\n", program, program);
  arguments.insert(arguments.begin(), {program, "try", built_argument});
  bench::replace_process(arguments);
}

}  // namespace warpgauge::tools
