#include "run/nsight.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include <fmt/format.h>

#include "gpu/nvtx.hpp"
#include "run/counters.hpp"
#include "run/preparation.hpp"
#include "run/reproduce.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {
namespace {

namespace fs = std::filesystem;

fs::path find_profiler(Profiler profiler) {
  return profiler == Profiler::ncu
             ? find_cuda_tool(
                   "ncu",
                   "install Nsight Compute (conda-forge: nsight-compute), or put it on the PATH")
             : find_cuda_tool("nsys", "install Nsight Systems, or put it on the PATH");
}

/// Both profilers expand %-patterns in a report's name, and would take a leading - for an option.
std::string literal_name(const fs::path& path) {
  std::string name = path.string().starts_with('-') ? "./" : "";
  for (const char c : path.string()) name.append(c == '%' ? 2 : 1, c);
  return name;
}

/// The nsys inside Nsight Compute leaves a raw stream, which a program near it makes a report of.
void import_raw_stream(const fs::path& nsys, const fs::path& stream, const fs::path& log) {
  for (const auto& folder :
       fs::directory_iterator(fs::canonical(nsys).parent_path().parent_path())) {
    const fs::path importer = folder.path() / "QdstrmImporter";
    if (!fs::exists(importer)) continue;
    if (run_command({importer, "-f", "-i", fs::absolute(stream)}, log) == 0) {
      fs::remove(stream);
      return;
    }
    throw MachineError(fmt::format("nsys left only {}, and QdstrmImporter could not convert it: {}",
                                   stream.string(), file_text(log)));
  }
}

/// Locking clocks, ncu's default, would change the card for its other users.
Command ncu_options(const std::string& range) {
  return {"--target-processes",
          "all",
          "--clock-control",
          "none",
          "--nvtx",
          "--nvtx-include",
          "warpgauge@" + range + "/",
          "--metrics",
          counter_metrics()};
}

void require_permission(const std::string& log) {
  if (log.find("ERR_NVGPUCTRPERM") == std::string::npos) return;
  throw MachineError(
      "the driver refuses performance counters to this user. Run as root, or have the nvidia "
      "module loaded with NVreg_RestrictProfilingToAdminUsers=0");
}

void call_each_once(const Plan& plan, Supervisor& supervisor, RunObserver& observer) {
  for (const Job& job : plan) {
    for (Case each : job.cases) {
      observer.starting(each);
      each.launch = Launch::single;
      const Outcome outcome = supervisor.run(job, each);
      if (outcome.verdict != Verdict::passed) {
        throw MachineError(each.id.name() + " did not run: " + outcome.message);
      }
      observer.finished({job, each, {}});
    }
  }
}

/// Makes one call of each case in a worker under ncu, and returns what ncu printed.
std::string count_in_worker(Preparation& prepared, const Plan& plan) {
  const TemporaryFolder folder;
  Settings settings = prepared.options.settings;
  settings.mode = Mode::profile;
  Isolation isolation = prepared.options.isolation;
  isolation.enabled = true;
  isolation.timeout_seconds *= 10;  // ncu runs each kernel about that many times.
  isolation.while_waiting = [&] { prepared.options.observer->waiting(prepared.results); };
  // The C locale, or ncu would write its numbers in the user's.
  isolation.launcher = {"env",
                        "LC_ALL=C",
                        find_profiler(Profiler::ncu),
                        "--nvtx-exclude",
                        "warpgauge@warm-up/",
                        "--csv",
                        "--page",
                        "raw",
                        "--print-units",
                        "base",
                        "--log-file",
                        literal_name(folder / "log")};
  std::ranges::copy(ncu_options("kernel"), std::back_inserter(isolation.launcher));

  const auto whole_log = [&] {
    std::string log = file_text(folder / "log");
    require_permission(log);
    return log;
  };
  try {
    Supervisor supervisor(*prepared.options.registry, settings, isolation);
    call_each_once(plan, supervisor, *prepared.options.observer);
  } catch (const MachineError& error) {
    const std::string log = whole_log();
    const std::size_t complaint = std::min(log.find("==ERROR=="), log.size());
    throw MachineError(fmt::format("under ncu, {}\n{}", error.what(), log.substr(complaint, 500)));
  }
  return whole_log();
}

}  // namespace

Command Profiling::command(bool must_exist) const {
  Command command{profiler == Profiler::ncu ? "ncu" : "nsys"};
  try {
    command[0] = find_profiler(profiler);
  } catch (const MachineError&) {
    if (must_exist) throw;
  }
  const auto add = [&](const Command& words) {
    command.insert(command.end(), words.begin(), words.end());
  };
  if (profiler == Profiler::ncu) {
    add(ncu_options(range));
    add({"--force-overwrite", "--export", literal_name(report)});
  } else {
    add({"profile", "--trace", "cuda,nvtx", "--force-overwrite", "true", "--output",
         literal_name(report)});
  }
  add(extra);
  add({this_program(), "profile", "--tool", "none"});
  add(case_arguments);
  return command;
}

fs::path Profiling::report_file() const {
  if (profiler == Profiler::nsys) return report.string() + ".nsys-rep";
  // Nsight Compute compresses its reports from 2026.3 on, and an older one may lie beside it.
  const fs::path plain = report.string() + ".ncu-rep";
  const fs::path compressed = report.string() + ".ncu-repz";
  std::error_code missing;  // A missing file counts as the oldest.
  return fs::last_write_time(compressed, missing) > fs::last_write_time(plain, missing) ? compressed
                                                                                        : plain;
}

int Profiling::run(std::string& log) const {
  const Command words = command(true);
  const TemporaryFolder folder;
  fs::create_directories(fs::absolute(report).parent_path());
  std::error_code missing;
  const auto written_before = fs::last_write_time(report_file(), missing);

  const int status = run_command(words, folder / "log");
  log = file_text(folder / "log");
  require_permission(log);
  if (const fs::path stream = report.string() + ".qdstrm"; fs::exists(stream)) {
    import_raw_stream(words[0], stream, folder / "log");
  }
  const bool tool_failed = log.find("==ERROR==") != std::string::npos &&
                           log.find("application returned an error") == std::string::npos;
  if (status != 0 && !tool_failed) return status;
  if (fs::last_write_time(report_file(), missing) == written_before) {
    throw MachineError(fmt::format(
        "{}\n{} wrote no report: it failed, or the case launches no kernel", log, words[0]));
  }
  return 0;
}

std::vector<core::KernelCounters> Profiling::counters() const {
  const TemporaryFolder folder;
  // The C locale, or ncu would write its numbers in the user's.
  const int status = run_command(
      {"env", "LC_ALL=C", find_profiler(Profiler::ncu), "--import", fs::absolute(report_file()),
       "--csv", "--page", "raw", "--print-units", "base", "--metrics", counter_metrics()},
      folder / "csv");
  const std::string csv = file_text(folder / "csv");
  if (status != 0) throw MachineError("ncu cannot read its report: " + csv);
  std::vector<core::KernelCounters> kernels;
  for (const CountedLaunch& launch : parse_counters(csv)) kernels.push_back(launch.counters);
  return kernels;
}

Profiling plan_profiling(Profiler profiler, const Selection& selection, const RunOptions& options,
                         const fs::path& folder) {
  const Registry& registry = registry_of(options);
  Plan plan = make_plan(registry, {selection});
  registry.workload(plan.front().experiment);  // `transfer` and `alloc` have no kernel to profile.
  keep_one_case(plan, selection);
  const Case& chosen = plan.front().cases.front();
  const std::string range = range_name(chosen.id);
  return {
      profiler, case_arguments(plan.front(), chosen, options.settings), range, folder / range, {}};
}

void require_counters(const Inventory& inventory) {
  if (!inventory.machine.gpu) throw MachineError("--counters needs a GPU and the `device` path");
  find_profiler(Profiler::ncu);
}

void add_counters(Preparation& prepared, Plan plan) {
  std::map<std::string, core::Row*> wanting;
  for (core::Row& row : prepared.results.rows) {
    const bool has_kernels = row.kind == core::Kind::workload && row.items > 0;
    if (has_kernels && core::path_named(row.id.path).is_resident() && row.counters.empty()) {
      wanting.try_emplace(row.id.name(), &row);
    }
  }
  keep_cases(plan, [&](const Case& each) { return wanting.contains(each.id.name()); });

  if (wanting.empty()) return;
  prepared.options.observer->starting_pass("Reading Nsight Compute's counters for", plan,
                                           prepared.results);
  const std::string log = count_in_worker(prepared, plan);
  const std::vector<CountedLaunch> launches = parse_counters(log);
  if (launches.empty()) throw MachineError("ncu counted no kernel: " + log);
  for (const auto& [name, row] : wanting) {
    const std::string case_range = range_name(row->id);
    const std::string settings_range = CaseRange::settings_of(row->id);
    for (const CountedLaunch& launch : launches) {
      if (launch.is_within(case_range) && launch.is_within(settings_range)) {
        row->counters.push_back(launch.counters);
      }
    }
  }
}

}  // namespace warpgauge::bench
