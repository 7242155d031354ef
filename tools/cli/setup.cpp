#include "setup.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>

#include "printing.hpp"
#include "progress.hpp"
#include "warpgauge/bench/formats/input.hpp"
#include "warpgauge/internal/atomic_file.hpp"

namespace warpgauge::tools {
namespace {

constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max() / 2;

void add_param(bench::Selection& selection, const std::string& text) {
  const auto given = split_assignment(text, "--param");
  auto axis = std::ranges::find(selection.params, given.first, &decltype(given)::first);
  if (axis == selection.params.end()) return selection.params.push_back(given);
  axis->second.insert(axis->second.end(), given.second.begin(), given.second.end());
}

void add_tunable(bench::Selection& selection, const std::string& text) {
  const std::string name = text.substr(0, text.find('='));
  auto tunable = std::ranges::find(selection.tune, name, &Tunable::name);
  if (tunable == selection.tune.end()) tunable = selection.tune.insert(tunable, {name});
  if (name == text) return;
  for (const std::string& value : split_assignment(text, "--tune").second) {
    tunable->values.push_back(parse_integer(value, name));
  }
}

}  // namespace

Setup::Setup(const Invocation& call) {
  options.isolation.enabled = true;
  options.registry = &call.registry;
  options.command_line = call.command_line;
}

void add_input_options(Options& options, bench::Selection& selection) {
  options.repeated("param", "NAME=V1,V2", "set a parameter; sizes may be 1000000, 1e6 or 2^20",
                   [&](const std::string& text) { add_param(selection, text); });
  options.text("input", "FILE",
               "a file, a folder with NAME.npy for each input, or - for standard input",
               selection.input, "/dev/stdin");
  options.integer("seed",
                  "of generated input (default 1); also generates what an --input folder lacks", 0,
                  most, [&](std::int64_t seed) {
                    selection.seed = seed;
                    selection.generates_missing_inputs = true;
                  });
}

void add_selection_options(Options& options, Setup& setup) {
  bench::Selection& selection = setup.selection;
  RunOptions& run = setup.options;
  options.section("Selection");
  options.names("variant", "only these variants", selection.variants);
  options.names("path", "only these paths", selection.paths);
  add_input_options(options, selection);
  options.repeated("tune", "NAME=V1,V2", "sweep a variant's tunable; NAME alone tries its own list",
                   [&](const std::string& text) { add_tunable(selection, text); });
  options.value(
      "device", "N", "which GPU (default 0); `run` also takes `all`", [&](const std::string& text) {
        run.requires_gpu = true;
        run.all_devices = text == "all";
        if (run.all_devices) return;
        if (text.find(',') != std::string::npos) {
          throw UsageError("--device takes one GPU or `all`; CUDA_VISIBLE_DEVICES picks several");
        }
        Parameters().integer("--device", run.settings.device, "").between(0, 4096).assign(text);
      });

  options.section("Conditions");
  options.integer("offset", "1 to 4: start buffers off their 16-byte boundaries", 0, 4,
                  [&](std::int64_t offset) { selection.offset = static_cast<int>(offset); });
  options.integer("chunk-items", "the length of a chunk, on the pipelined paths and `cpu`", 1, most,
                  [&](std::int64_t items) { selection.chunk_items = items; });
  options.value("device-memory", "SIZE", "a budget for buffers and scratch, such as 512MiB",
                [&](const std::string& text) {
                  run.settings.device_memory = parse_bytes(text, "--device-memory");
                });
  options.value("shared-memory", "SIZE", "tell variants that a block has no more, such as 64KiB",
                [&](const std::string& text) {
                  run.settings.shared_memory = parse_bytes(text, "--shared-memory");
                });
  options.value("timeout", "SECONDS", "for each case (default 120)", [&](const std::string& text) {
    run.isolation.timeout_seconds = parse_amount(text, "--timeout");
    if (run.isolation.timeout_seconds == 0) throw UsageError("--timeout must be above 0");
  });
  options.flag("no-isolate", "run cases in this process, for a debugger",
               [&] { run.isolation.enabled = false; });
}

void hold_piped_input(Setup& setup) {
  std::string& input = setup.selection.input;
  std::error_code ignored;
  if (!std::filesystem::is_fifo(input, ignored)) return;
  setup.piped_input = std::make_shared<bench::TemporaryFolder>();
  const auto copy = *setup.piped_input / std::filesystem::path(input).filename();
  write_atomically(copy, formats::load(input).bytes);
  // Only a named pipe is still there for the next command.
  const bool is_named = !input.starts_with("/dev/") && !input.starts_with("/proc/");
  setup.options.piped_input = is_named ? input : "-";
  input = copy;
}

int run_selected_case(Setup& setup) {
  hold_piped_input(setup);
  Progress notes;
  setup.options.observer = &notes;
  const auto [job, chosen, outcome] = run_one_case(setup.selection, setup.options);
  if (outcome.verdict == bench::Verdict::passed) return exit_status::ok;
  print_to(stderr, "warpgauge: {}: {}\n", chosen.id.name(), outcome.message);
  return outcome.failed() ? exit_status::wrong : exit_status::machine;
}

}  // namespace warpgauge::tools
