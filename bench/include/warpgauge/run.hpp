#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "warpgauge/bench/plan.hpp"

// Runs and verifies cases, as the commands of the same names do. These calls print nothing and
// write no results: they return them.
//
// A case that fails is recorded in the results. Only two things throw: a UsageError for a bad
// selection or input file, and a MachineError if the machine lacks something that was asked for by
// name. With no GPU, a selection that names nothing that needs one runs on the `cpu` path, and the
// results' notes say so.

namespace warpgauge {

/// Follows a run as it goes. Any method may throw to end it. Calls never overlap.
class RunObserver {
 public:
  virtual ~RunObserver() = default;
  /// Every case that was selected, before a shard is taken or finished cases are dropped.
  virtual void planned(const bench::Plan& /*plan*/) {}
  /// A pass over these cases begins. `results` holds the machine and the notes.
  virtual void starting_pass(const std::string& /*title*/, const bench::Plan& /*plan*/,
                             const core::Results& /*results*/) {}
  /// Of rivals that are sampled in turns, only the first is announced.
  virtual void starting(const bench::Case& /*chosen*/) {}
  virtual void finished(const bench::CaseResult& /*result*/) {}
  /// Called between cases, and often while a worker is busy, with the results so far.
  virtual void waiting(const core::Results& /*results*/) {}
  /// An exception is ending the run, and these results would be lost with it.
  virtual void ending_early(const core::Results& /*results*/) {}
  /// In `verify`, a case has just failed. `finished` follows with its cause and its smallest size.
  virtual void failing(const bench::CaseResult& /*result*/) {}
};

/// How to run the selected cases. The command line's options set these members directly.
struct RunOptions {
  /// `quick`, `headline` or `full`. `verify` has cases of its own.
  bench::Scope preset = bench::Scope::quick;
  /// The GPU, the cache, repetitions and memory limits. Each call sets `mode` itself.
  bench::Settings settings{};
  /// To survive crashes and hangs, enable this, and start `main` with `serve_if_worker`.
  bench::Isolation isolation{.enabled = false};
  /// For the cases on `device`. With `stream` or `graph` and no path named, only those run.
  bench::Launch launch = bench::Launch::automatic;
  bool requires_gpu = false;  // do not fall back on the `cpu` path
  bool all_devices = false;   // share the cases among all GPUs, which needs isolation

  std::string filter{};            // a regular expression for case names; -REGEX for the others
  double min_seconds = 0;          // sample each case at least this long
  std::int64_t fixed_samples = 0;  // if set, exactly this many samples
  std::optional<core::Shard> shard{};
  bool counters = false;  // add Nsight Compute's counters; needs a program with warpgauge::main

  std::int64_t largest = 0;  // if set, `verify` leaves out cases with more items
  /// With no stress named, `verify` starts a variant's costly ones only until they have taken this
  /// long. They need isolation.
  double budget_seconds = bench::default_budget_seconds;
  std::vector<std::string> sanitizers{};  // compute-sanitizer's tools, which need isolation

  /// By default, the built-in workloads and all that this program registers. With isolation, give
  /// `serve_if_worker` the same one.
  const Registry* registry = nullptr;
  /// The program and its arguments, for the results and for commands that reproduce a failure.
  std::vector<std::string> command_line{"warpgauge"};
  RunObserver* observer = nullptr;
  /// If the selection's input is a temporary copy of a pipe, what messages and commands call it.
  std::string piped_input{};
  /// What `verify` found beforehand. `run` adds these to its results, and does not time a variant
  /// that they show to be wrong.
  std::vector<core::Failure> known_failures{};
};

/// Times and validates each selected case. A case that fails a check gets no time.
core::Results run(const bench::Selection& selection, const RunOptions& options = {});

/// Finishes the partial results of the same run, from the same build and on the same kind of GPU.
core::Results resume(core::Results partial, const bench::Selection& selection,
                     const RunOptions& options = {});

/// The cases that `run` would time on this machine.
bench::Plan plan_run(const bench::Selection& selection, const RunOptions& options = {});

/// Checks each selected variant on edge sizes, hard inputs and several seeds, with no timing. A
/// variant's first failure gets its cause, and is shrunk to the smallest size that shows it.
/// A variant of which no case could run fails too. The stresses look for latent bugs.
core::Results verify(const bench::Selection& selection, const RunOptions& options = {});

/// Runs the one case that the selection names, by default `tuned` on `device`, in
/// `options.settings.mode`: `compute` writes the validated answer, and `profile` makes one call.
bench::CaseResult run_one_case(const bench::Selection& selection, const RunOptions& options);

/// The names that `RunOptions::sanitizers` takes.
std::vector<std::string> sanitizer_tools();

/// If this process was started as a worker, serves its supervisor and exits. Otherwise returns.
/// `registry` must be the one in the calls' `RunOptions`, since a worker cannot share its caller's.
void serve_if_worker(int argc, char** argv, const Registry* registry = nullptr);

}  // namespace warpgauge
