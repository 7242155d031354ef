#include "run/nsight.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>

#include <boost/tokenizer.hpp>
#include <fmt/format.h>

#include "run/preparation.hpp"
#include "run/reproduce.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* duration_metric = "gpu__time_duration.sum";
constexpr const char* dram_metric = "dram__bytes.sum.per_second";
constexpr const char* occupancy_metric = "sm__warps_active.avg.pct_of_peak_sustained_active";
constexpr const char* registers_metric = "launch__registers_per_thread";
constexpr const char* conflicts_metric = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum";

std::string metric_list() {
  return fmt::format("{},{},{},{},{}", duration_metric, dram_metric, occupancy_metric,
                     registers_metric, conflicts_metric);
}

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

/// ncu's signature without its return type, parameters and unnamed namespaces.
std::string kernel_name(std::string signature) {
  for (const std::string_view noise : {"<unnamed>::", "unnamed>::"}) {
    for (std::size_t at = 0; (at = signature.find(noise)) != std::string::npos;) {
      signature.erase(at, noise.size());
    }
  }
  if (signature.starts_with("void ")) signature.erase(0, signature.find(' ') + 1);
  int depth = 0;  // template arguments can hold brackets too
  const auto parameters = std::ranges::find_if(signature, [&](char letter) {
    depth += (letter == '<' ? 1 : 0) - (letter == '>' ? 1 : 0);
    return depth == 0 && letter == '(';
  });
  return {signature.begin(), parameters};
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
    // Locking clocks, ncu's default, would change the card for its other users.
    add({"--target-processes", "all", "--clock-control", "none", "--nvtx", "--nvtx-include",
         "warpgauge@" + range + "/", "--metrics", metric_list(), "--force-overwrite", "--export",
         literal_name(report)});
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
  if (log.find("ERR_NVGPUCTRPERM") != std::string::npos) {
    throw MachineError(
        "the driver refuses performance counters to this user. Run as root, or have the nvidia "
        "module loaded with NVreg_RestrictProfilingToAdminUsers=0");
  }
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
       "--csv", "--page", "raw", "--print-units", "base", "--metrics", metric_list()},
      folder / "csv");
  const std::string csv = file_text(folder / "csv");
  if (status != 0) throw MachineError("ncu cannot read its report: " + csv);
  return parse_counters(csv);
}

Profiling plan_profiling(Profiler profiler, const Selection& selection, const RunOptions& options,
                         const fs::path& folder) {
  const Registry& registry = registry_of(options);
  Plan plan = make_plan(registry, {selection});
  registry.workload(plan.front().experiment);  // `transfer` and `alloc` have no kernel to profile.
  keep_one_case(plan, selection);
  return plan_profiling(profiler, plan.front(), plan.front().cases.front(), options.settings,
                        folder);
}

Profiling plan_profiling(Profiler profiler, const Job& job, const Case& chosen,
                         const Settings& settings, const fs::path& folder) {
  const std::string range = range_name(chosen.id);
  return {profiler, case_arguments(job, chosen, settings), range, folder / range, {}};
}

std::vector<core::KernelCounters> parse_counters(const std::string& csv) {
  using Fields = boost::tokenizer<boost::escaped_list_separator<char>>;
  std::vector<core::KernelCounters> kernels;
  std::vector<std::string> header;
  std::istringstream lines(csv);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('"')) continue;
    const Fields fields(line, boost::escaped_list_separator<char>("", ",", "\""));
    if (header.empty()) {
      header.assign(fields.begin(), fields.end());
      continue;
    }
    std::map<std::string, std::string> row;
    auto name = header.begin();
    for (auto field = fields.begin(); field != fields.end() && name != header.end(); ++field) {
      row[*name++] = *field;
    }
    if (row["ID"].empty()) continue;  // the line of units
    const auto number = [&](const char* metric) {
      std::erase(row[metric], ',');
      return std::strtod(row[metric].c_str(), nullptr);
    };
    kernels.push_back({kernel_name(row["Kernel Name"]), 1e-9 * number(duration_metric),
                       number(dram_metric), number(occupancy_metric) / 100,
                       static_cast<std::int64_t>(number(registers_metric)),
                       static_cast<std::int64_t>(number(conflicts_metric))});
    // Some chips, such as those that share the host's memory, have no such metric.
    kernels.back().has_dram = row[dram_metric].find_first_of("0123456789") == 0;
  }
  return kernels;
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

  RunObserver& observer = *prepared.options.observer;
  observer.starting_pass("Reading Nsight Compute's counters for", plan, prepared.results);
  for (const Job& job : plan) {
    for (const Case& each : job.cases) {
      observer.starting(each);
      const TemporaryFolder folder;
      const Profiling profiling =
          plan_profiling(Profiler::ncu, job, each, prepared.options.settings, folder.path());
      std::string log;
      const int status = profiling.run(log);
      observer.waiting(prepared.results);
      if (status != 0) throw MachineError(each.id.name() + " did not run under ncu: " + log);
      wanting[each.id.name()]->counters = profiling.counters();
      observer.finished({job, each, {}});
    }
  }
}

}  // namespace warpgauge::bench
