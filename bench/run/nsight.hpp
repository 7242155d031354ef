#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "isolation/process.hpp"
#include "warpgauge/run.hpp"

namespace warpgauge::bench {

enum class Profiler { ncu, nsys };

/// One case under one profiler.
struct Profiling {
  Profiler profiler = Profiler::ncu;
  Command case_arguments;
  std::string range;             // "compact.tuned.device"
  std::filesystem::path report;  // without its extension
  Command extra;                 // for the profiler

  /// With `must_exist` false, a missing profiler goes by its bare name.
  Command command(bool must_exist) const;
  std::filesystem::path report_file() const;

  /// Leaves the report, or throws a MachineError that says what to do. `log` gets what the profiler
  /// and the case printed. Returns the case's exit status.
  int run(std::string& log) const;
  /// From a report of ncu's.
  std::vector<core::KernelCounters> counters() const;
};

/// For the one case that the selection names, by default `tuned` on `device`. The profiler starts
/// this program again, so it must have warpgauge::main's commands.
Profiling plan_profiling(Profiler profiler, const Selection& selection, const RunOptions& options,
                         const std::filesystem::path& folder);

}  // namespace warpgauge::bench
