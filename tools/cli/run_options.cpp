// The options that `run` and `try` share.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "run.hpp"

namespace warpgauge::tools {
namespace {

core::Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  const std::int64_t index = parse_integer(text.substr(0, slash), "--shard");
  const std::int64_t count =
      slash == std::string::npos ? 0 : parse_integer(text.substr(slash + 1), "--shard");
  if (index < 1 || index > count || count > 100'000) {
    throw UsageError(
        fmt::format("--shard takes I/N with I from 1 to N, such as 2/3, not '{}'", text));
  }
  return {static_cast<int>(index), static_cast<int>(count)};
}

/// "0.5s" or "0.5" is a time, and "100x" a number of samples.
void parse_min_time(std::string text, RunOptions& run) {
  const bool is_count = text.ends_with('x');
  if (is_count || text.ends_with('s')) text.pop_back();
  if (is_count) {
    Parameters()
        .integer("--benchmark_min_time", run.fixed_samples, "")
        .between(1, 1e9)
        .assign(text);
  } else {
    run.min_seconds = parse_amount(text, "--benchmark_min_time");
  }
}

void add_benchmark_flags(Options& options, RunOptions& run, Outputs& outputs) {
  const auto take_format = [](std::string& chosen) {
    return [&chosen](const std::string& text) {
      parse_choice(text, "format", {"console", "json", "csv"});
      chosen = text;
    };
  };
  options.section("Google Benchmark's flags");
  options.value("benchmark_filter", "REGEX", "only the cases that match; -REGEX, the others",
                [&](const std::string& text) { run.filter = text; });
  options.flag("benchmark_list_tests", outputs.list_only,
               "print the cases' names, and run nothing");
  options.integer("benchmark_repetitions", "sample each case this many times", 1, 1000,
                  [&](std::int64_t count) { run.settings.repetitions = static_cast<int>(count); });
  options.value("benchmark_min_time", "0.5s|100x",
                "sample at least this long, or exactly this often",
                [&](const std::string& text) { parse_min_time(text, run); });
  options.text("benchmark_out", "FILE", "write the results here too", outputs.copy);
  options.value("benchmark_out_format", "FORMAT", "of that file: json (default), csv or console",
                take_format(outputs.copy_format));
  options.value("benchmark_format", "FORMAT", "of stdout: console (default), json or csv",
                take_format(outputs.format));
}

}  // namespace

Arguments normalise_benchmark_flags(Arguments arguments) {
  std::erase(arguments, "--benchmark_list_tests=false");
  std::erase(arguments, "--benchmark_filter=");
  std::ranges::replace(arguments, "--benchmark_list_tests=true", "--benchmark_list_tests");
  return arguments;
}

void add_timing_options(Options& options, RunOptions& run) {
  using bench::Scope;
  options.value("preset", "NAME", "quick (default), headline or full",
                [&](const std::string& name) {
                  constexpr std::array scopes{Scope::quick, Scope::headline, Scope::full};
                  run.preset = scopes[parse_choice(name, "preset", {"quick", "headline", "full"})];
                });
  options.value("cache", "cold|warm", "keep inputs out of the caches (default), or not",
                [&](const std::string& text) {
                  run.settings.cold_cache = parse_choice(text, "cache", {"cold", "warm"}) == 0;
                });
}

void add_run_options(Options& options, Setup& setup, Outputs& outputs) {
  RunOptions& run = setup.options;
  options.text("out", "DIR", "where results and reports go (default results)", outputs.folder);
  add_timing_options(options, run);
  options.value("launch", "MODE", "auto (default), single, stream or graph",
                [&](const std::string& text) {
                  const Arguments names(bench::launch_names.begin(), bench::launch_names.end());
                  run.launch = static_cast<bench::Launch>(parse_choice(text, "launch mode", names));
                });
  options.flag("check-every-sample", run.settings.check_every_sample,
               "validate every sample, which by default is then one call");
  options.text("baseline", "VARIANT", "what speed-ups are over (default thrust)",
               outputs.report.baseline);
  options.flag("verbose", outputs.report.verbose,
               "print every table, with kernels and one-off costs");
  options.flag("counters", run.counters, "add Nsight Compute's counters to the `device` rows");
  options.text("junit", "FILE", "write JUnit XML too", outputs.junit);
  options.flag("resume", outputs.resume, "finish the partial run in --out");
  options.value("shard", "I/N", "take share I (from 1) of N",
                [&](const std::string& text) { run.shard = parse_shard(text); });
  add_selection_options(options, setup);
  add_benchmark_flags(options, run, outputs);
}

}  // namespace warpgauge::tools
