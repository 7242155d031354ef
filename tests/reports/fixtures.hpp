#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "warpgauge/core/results.hpp"
#include "warpgauge/reports/render.hpp"

// Made-up results for the tests. None of these figures was measured.
namespace warpgauge::reports::fixtures {

using namespace core;

/// Markup for every format, a formula, a terminal escape and invalid UTF-8.
inline const std::string hostile =
    "=1+1|<script>window.hacked=1</script>\"'&]]>```[a](b)*c*\x1b[31m\n\xff";

/// A new folder, which is removed at the end.
struct ScratchFolder {
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::filesystem::path path;
};

std::string contents_of(const std::filesystem::path& file);

/// The terminal's text, with the padding between columns taken out.
std::string tables(const Results& results, const ReportOptions& options = {});

std::string markdown(const std::vector<Results>& runs);

Machine gpu_machine(const std::string& gpu = "Test GPU");

/// `compact` at n items, with 21 samples that lie evenly within `scatter` of the median.
Row row(const std::string& variant, const std::string& path, std::int64_t n, double seconds,
        double scatter = 0.004);

Results results_of(std::vector<Row> rows, const Machine& machine = gpu_machine());

/// Sweeps of several workloads on every path, with transfers and allocation: about 200 rows for
/// each workload.
Results gpu_run(int workloads = 2, const std::string& gpu = "Test GPU", double slowness = 1);
Results cpu_run();
/// A tuned matrix product in two precisions, with a library as its rival and its reference.
Results gemm_run();
/// Failures, skips, flags, tuning and counters, with hostile and overlong names.
Results troubled_run();

}  // namespace warpgauge::reports::fixtures
