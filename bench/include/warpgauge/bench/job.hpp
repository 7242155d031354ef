#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "warpgauge/bench/formats/table.hpp"
#include "warpgauge/bench/parameters.hpp"
#include "warpgauge/bench/stress.hpp"
#include "warpgauge/core/context.hpp"
#include "warpgauge/core/results.hpp"

// What the supervisor asks of a worker, and what comes back.

namespace warpgauge::bench {

/// What a command wants of each case.
enum class Mode { time, verify, compute, profile };

/// How the calls of a sample on `device` are launched.
enum class Launch {
  single,     // one call between two events
  stream,     // many calls back to back, for the time of one
  graph,      // many calls replayed from a CUDA graph, for the time of one
  automatic,  // the truest of those that the variant can take
};

/// Their names, in that order.
inline constexpr std::array<const char*, 4> launch_names{"single", "stream", "graph", "auto"};

/// Whether the mode asks for batches by name, which `automatic` does not.
constexpr bool names_a_batch(Launch launch) {
  return launch == Launch::stream || launch == Launch::graph;
}

/// The same for every job of one command.
struct Settings {
  Mode mode = Mode::time;
  bool wants_gpu = true;  // false spares a run on the `cpu` path the start of CUDA
  int device = 0;
  bool cold_cache = true;
  bool check_every_sample = false;
  int repetitions = 1;
  std::int64_t device_memory = 0;  // a budget in bytes; zero for none
  std::int64_t shared_memory = 0;  // a cap for each block; zero for none
  bool exact_buffers = false;      // no guard bands and no poison, which would blind a sanitizer
  bool gallery = false;            // the registry holds the pitfalls in place of the real workloads
  std::string output{};            // where `compute` writes
  formats::Table* answer = nullptr;  // without isolation, takes the answer in place of that file
  bool measures_ceilings = true;     // without them, rows have no limit
  bool lists_kernels = true;         // Each timed `device` row gets its kernels and copies.
};

/// How cases are kept from harming the run.
struct Isolation {
  /// False runs cases in this process, for debuggers and profilers: then a crash ends the run, and
  /// nothing times out.
  bool enabled = true;
  double timeout_seconds = 120;
  /// A command that workers start under, such as a sanitizer.
  std::vector<std::string> launcher{};
  /// Called often while a worker is busy. It may throw, to end the run.
  std::function<void()> while_waiting{};
  /// The program whose workers run the cases, with its own workloads. By default, this one.
  std::string program{};
};

/// A signal from outside, such as Ctrl-C or a scheduler's, has ended the run. No case is to blame.
struct Interrupted : std::runtime_error {
  Interrupted(int number, const std::string& message)
      : std::runtime_error(message), signal(number) {}
  int signal;
};

/// When sampling stops, if the median is not known well enough before.
struct SamplingLimits {
  double min_seconds = 0;
  double cap_seconds = 0.25;
  std::int64_t cap_samples = 400;
  std::int64_t fixed_samples = 0;  // if set, exactly this many
};

/// One variant on one path, with its input's parameters.
struct Case {
  core::CaseId id;
  std::int64_t chunk_items = 0;  // zero lets the path choose
  bool needs_gpu = true;
  // Estimates, to fit a plan to the machine, balance shards and tell the time left.
  std::int64_t device_bytes = 0;
  std::int64_t host_bytes = 0;
  double seconds = 0;
  Launch launch = Launch::single;
  core::Kind kind = core::Kind::workload;
  // These are poisoned before a checked call. Zeroing one instead may find a failure's cause.
  bool dirty_shared_memory = true;
  bool dirty_variables = true;     // registers and local memory
  bool overlaps_calls = true;      // A pipeline does, unless the variant objects.
  std::int64_t chunk_unit = 1;     // The sizes' rules allow only chunks of a multiple of this.
  Launch at_best = Launch::graph;  // `automatic` takes this mode, or one that comes before it.
};

/// Whether it is a workload's case on `device`. The others have only single calls.
bool takes_batches(const Case& chosen);
/// Gives such a case that mode, and names `stream` or `graph` among the case's conditions.
void set_launch(Case& chosen, Launch launch);

/// The NVTX range of a case: "compact.tuned.device".
std::string range_name(const core::CaseId& id);

/// The cases of one input. They run together, and so share its reference answer.
struct Job {
  std::string experiment;
  ParamTexts given{};  // the parameters that differ from the defaults, as the user would type them
  std::string input{};
  std::uint64_t seed = 1;
  int offset = 0;  // not zero: buffers start off their 16-byte boundaries
  SamplingLimits limits{};
  bool size_was_named = false;  // then not fitting is an error, and not a skip
  std::vector<std::string> size_params{};
  std::vector<std::string> notes{};
  std::vector<Case> cases{};
  std::uint64_t input_digest = 0;  // of what the input file held when the job was planned
  Stress stress = Stress::none;    // Where it has several forms, the seed picks one.
  double most_seconds = 60;        // A large case is skipped if its reference would take longer.
  bool is_brief = false;           // Its cases get no checks of streams, or on fresh input.
};

/// How a case ended. `unsupported` and `out_of_memory` are skips, and the middle three failures.
enum class Verdict { passed, wrong, crashed, timeout, unsupported, out_of_memory };

/// Why a case failed. Two failures that differ in this are taken for different bugs.
enum class Cause {
  none,
  // What a check saw.
  wrong_value,
  wrong_shape,
  wrong_type,
  unwritten,
  out_of_bounds,
  changed_input,
  later_call,
  stale_answer,
  wrong_stream,
  exception,
  cannot_launch,
  gpu_fault,
  trap,
  process_died,
  timeout,
  sanitizer,
  // A condition without which the case passes.
  unset_shared_memory,
  unset_variable,
  misaligned,
  read_past_end,
  read_before_start,
  ties,
  overflow,
  race,
  not_capturable,
  wrong_in_graph,
  launch_limit,
  deadlock,
  index_overflow,
  long_dimension,
  empty_input,
  concurrent_calls,
  first_call,
  reused_output,
  fixed_stream,
  wrong_gradient,
  other_size,
  strides,
  storage_offset,
  sign,
  tiny_values,
  ignored_array,
  masked_values,
  lost_nan,
  repeated_integers,
  empty_part,
  ignored_scalar,
};

struct Outcome {
  Verdict verdict = Verdict::passed;
  std::string message{};
  Cause cause = Cause::none;
  std::vector<core::Row> rows{};  // one for each repetition of a case that passed

  bool failed() const {
    return verdict == Verdict::wrong || verdict == Verdict::crashed || verdict == Verdict::timeout;
  }
};

/// A case that has been run.
struct CaseResult {
  Job job;
  Case chosen;
  Outcome outcome;

  /// Its size was asked for by name, so the user must hear that it did not fit.
  bool lacked_memory() const {
    return outcome.verdict == Verdict::out_of_memory && job.size_was_named;
  }
};

/// How the note starts that a run gets when it falls back on the `cpu` path.
inline constexpr const char* no_gpu_note = "No GPU";

/// What a worker finds on its machine.
struct Inventory {
  core::Machine machine;
  std::string no_gpu_reason{};
  int gpus = 0;
  std::int64_t free_device_bytes = 0;
  std::int64_t free_host_bytes = 0;
  bool instrumented = false;     // a profiler or sanitizer is attached, so times mean nothing
  bool gpu_is_unusable = false;  // there is one, but `no_gpu_reason` keeps it from working
  bool shares_memory = false;    // the GPU is integrated, so the free bytes are one pool
};

}  // namespace warpgauge::bench
