#include "run/sanitizer.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "warpgauge/run.hpp"

namespace warpgauge::bench {
namespace {

constexpr const char* log_name = "sanitizer.log";
constexpr std::size_t most_lines_quoted = 4;

MachineError cannot_work(const std::string& why) {
  return MachineError{"compute-sanitizer cannot work on this machine: " + why};
}

/// Whether the tool speaks of itself, and not of a kernel.
bool is_own_trouble(const std::string& finding) {
  constexpr std::array phrases{"Device not supported", "Failed to initialize",
                               "Internal Sanitizer Error"};
  return std::ranges::any_of(phrases,
                             [&](auto phrase) { return finding.find(phrase) != finding.npos; });
}

Settings with_exact_buffers(Settings settings) {
  settings.exact_buffers = true;
  return settings;
}

}  // namespace

Sanitizer::Sanitizer(std::string tool, const Registry& registry, const Settings& settings,
                     Isolation isolation)
    : tool_(std::move(tool)),
      supervisor_(registry, with_exact_buffers(settings), under_tool(std::move(isolation))) {
  // Nothing of the user's has run yet, so whatever has gone wrong is the tool's own trouble.
  std::string trouble;
  try {
    trouble = supervisor_.inventory().no_gpu_reason;
  } catch (const MachineError& error) {
    trouble = error.what();
  }
  if (!trouble.empty() || !finding().empty()) throw cannot_work(finding() + " " + trouble);
}

Isolation Sanitizer::under_tool(Isolation isolation) const {
  isolation.launcher = {find_cuda_tool("compute-sanitizer",
                                       "it comes with the CUDA toolkit: put its bin on the PATH"),
                        "--tool=" + tool_,
                        "--log-file=" + (folder_ / log_name).string(),
                        "--print-limit=3",
                        "--show-backtrace=device",
                        "--report-api-errors=no"};
  // The harness copies whole outputs back, and a workload may leave parts of one unwritten.
  if (tool_ == "initcheck") isolation.launcher.emplace_back("--check-api-memory-access=no");
  return isolation;
}

std::string Sanitizer::finding() const {
  std::vector<std::string> lines;
  std::istringstream log(file_text(folder_ / log_name));
  for (std::string line; std::getline(log, line) && lines.size() < most_lines_quoted;) {
    line.erase(0, line.find_first_not_of("= "));
    if (line.empty() && !lines.empty()) break;
    const bool is_clean_summary = line.find("SUMMARY: 0 ") != std::string::npos;
    if (!line.empty() && line != "COMPUTE-SANITIZER" && !is_clean_summary) lines.push_back(line);
  }
  return fmt::to_string(fmt::join(lines, " "));
}

Outcome Sanitizer::run(const Job& job, const Case& chosen) {
  Outcome outcome = supervisor_.run(job, chosen);
  if (outcome.verdict == Verdict::passed && finding().empty()) return outcome;

  supervisor_.retire_worker();  // which completes the log
  const std::string found = finding();
  std::filesystem::remove(folder_ / log_name);
  if (found.empty()) return outcome;
  if (is_own_trouble(found)) throw cannot_work(found);
  const char* fix = tool_ == "racecheck"
                        ? ". Two threads use the same shared memory with no barrier between them: "
                          "put __syncthreads() there, or __syncwarp() within a warp"
                        : "";
  return {Verdict::wrong, fmt::format("{}: {}{}", tool_, found, fix), Cause::sanitizer};
}

void Sanitizer::finish() {
  supervisor_.retire_worker();
  if (const std::string found = finding(); !found.empty()) {
    throw std::runtime_error(fmt::format("{} reported after the last case: {}", tool_, found));
  }
}

}  // namespace warpgauge::bench

std::vector<std::string> warpgauge::sanitizer_tools() {
  return {"memcheck", "racecheck", "initcheck", "synccheck"};
}
