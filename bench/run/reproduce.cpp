#include "run/reproduce.hpp"

#include <filesystem>

#include <fmt/format.h>

namespace warpgauge::bench {

Command case_arguments(const Job& job, const Case& chosen, const Settings& settings) {
  Command arguments{job.experiment, "--variant", chosen.id.variant, "--path", chosen.id.path};
  const auto add = [&](const char* option, const auto& value) {
    arguments.insert(arguments.end(), {option, fmt::to_string(value)});
  };
  for (const auto& [name, text] : job.given) add("--param", fmt::format("{}={}", name, text));
  for (const auto& [name, value] : chosen.id.tuning) {
    add("--tune", name + "=" + core::to_text(value));
  }
  if (!job.input.empty()) add("--input", job.input);
  // With a folder, a seed also asks for the inputs that it lacks.
  if (job.seed != 1 || std::filesystem::is_directory(job.input)) add("--seed", job.seed);
  if (job.offset != 0) add("--offset", job.offset);
  if (chosen.chunk_items != 0) add("--chunk-items", chosen.chunk_items);
  if (settings.device != 0) add("--device", settings.device);
  if (settings.device_memory != 0) add("--device-memory", settings.device_memory);
  if (settings.shared_memory != 0) add("--shared-memory", settings.shared_memory);
  return arguments;
}

std::string reproduce_command(const std::string& program, const CaseResult& result,
                              const Settings& settings) {
  Command command = case_arguments(result.job, result.chosen, settings);
  const bool timed = settings.mode == Mode::time;
  command.insert(command.begin(), {program, timed ? "run" : "verify"});
  if (timed && !settings.cold_cache) command.emplace_back("--cache=warm");
  if (timed && takes_batches(result.chosen) && result.chosen.launch != Launch::automatic) {
    command.push_back(
        fmt::format("--launch={}", launch_names[static_cast<int>(result.chosen.launch)]));
  }
  if (settings.check_every_sample) command.emplace_back("--check-every-sample");
  if (result.job.stress != Stress::none) {
    command.push_back("--stress=" + stress_name(result.job.stress));
  }
  if (settings.exact_buffers) command.emplace_back("--sanitize");
  return shell_text(command);
}

}  // namespace warpgauge::bench
