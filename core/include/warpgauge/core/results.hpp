#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "warpgauge/core/params.hpp"

namespace warpgauge::core {

/// The version of results.json that this build writes, and the highest that it reads.
inline constexpr int results_format = 1;

/// Measured limits, in bytes or operations a second. Zero means not measured.
struct Ceilings {
  double copy = 0;  // device to device, read + write
  double h2d = 0;
  double d2h = 0;
  double duplex = 0;    // both directions at once, added up
  double cpu_copy = 0;  // host to host on all cores, read + write
  double flops = 0;     // float32 on the GPU, a fused multiply-add counting as two
  double flops_f64 = 0;
  double flops_tf32 = 0;  // this and the next two are on the tensor cores
  double flops_f16 = 0;
  double flops_bf16 = 0;
  double cpu_read = 0;  // reading host memory on all cores
};

/// One of the CPU's caches, as Google Benchmark describes it.
struct CpuCache {
  std::string type;  // "Data", "Instruction" or "Unified"
  int level = 0;
  std::int64_t bytes = 0;
  int shared_by = 0;  // how many logical cores
};

/// The hardware and the build that took a measurement.
struct Machine {
  std::string host;
  std::string cpu;
  int cores = 0;
  std::optional<std::string> gpu;
  int device = 0;
  std::string driver;
  std::string toolkit;
  std::string compiler_flags;
  std::string commit;
  Ceilings ceilings;
  double empty_kernel_seconds = 0;  // the time on `device` of a kernel that does nothing
  std::vector<CpuCache> caches{};
  int multiprocessors = 0;
};

/// Whether a row times a workload, or is from the built-in `transfer` or `alloc` experiment.
enum class Kind { workload, transfer, alloc };

/// What tells one case from every other.
struct CaseId {
  std::string workload;
  std::string variant;
  std::string path;
  Params params{};
  Params tuning{};      // only what --tune set
  std::string input{};  // the file's name, without its folder; empty for generated input
  std::string cache = "cold";
  Params conditions{};  // what else shapes the case: offset, chunk-items, launch, seed

  /// The same in every run: "compact/tuned/device/n:1024/keep:0.5", then "/NAME:VALUE" for each
  /// tuning and condition, "/input:FILE" and, unless cold, "/cache:warm".
  std::string name() const;
};

/// Names the cases that differ only in their input: "compact tuned on device".
std::string subject_of(const CaseId& id);

/// Median seconds of each part of a call on a plain host path.
struct Phases {
  double h2d = 0;
  double kernel = 0;
  double d2h = 0;
  double rest = 0;
};

/// Seconds that are paid once, and so are not in the samples.
struct OneOffCosts {
  double pinning = 0;
  double allocation = 0;
  double first_call = 0;
  double setup = 0;  // the variant's own state, such as a library's handle
};

/// A kernel's loads from global memory, or its stores.
struct GlobalAccesses {
  std::int64_t requests = 0;    // one for each instruction of a warp
  std::int64_t sectors = 0;     // of 32 bytes
  double bytes_per_sector = 0;  // that the threads use

  double sectors_per_request() const {
    return requests > 0 ? static_cast<double>(sectors) / static_cast<double>(requests) : 0;
  }
};

/// What Nsight Compute measured for one kernel of a case.
struct KernelCounters {
  std::string kernel;
  double seconds = 0;
  double dram_bytes_per_second = 0;
  double occupancy = 0;  // achieved, 0 to 1
  std::int64_t registers = 0;
  std::int64_t bank_conflicts = 0;
  bool has_dram = true;  // false on a chip that lacks the DRAM metric
  GlobalAccesses loads{};
  GlobalAccesses stores{};
  std::int64_t shared_wavefronts = 0;  // passes through shared memory, with those for conflicts
  std::string stall{};                 // the main reason for which warps wait, in ncu's word
  double stall_share = 0;              // of their time
};

/// The launches of one kernel in one call, or its copies of one kind.
struct KernelRecord {
  std::string name;
  std::int64_t launches = 1;
  double seconds = 0;      // of all of them
  std::int64_t bytes = 0;  // that the copies move

  // The rest is of a kernel's longest launch.
  std::array<std::int64_t, 3> grid{};
  std::array<std::int64_t, 3> block{};
  std::int64_t registers = 0;        // for each thread
  std::int64_t shared_bytes = 0;     // for each block
  std::int64_t local_bytes = 0;      // for each thread
  double occupancy = 0;              // the highest possible, 0 to 1
  std::string occupancy_bound_by{};  // "registers", "shared memory" or "block size"
  double waves = 0;                  // its blocks, over those that the GPU holds at once

  std::int64_t blocks() const { return grid[0] * grid[1] * grid[2]; }
  std::int64_t threads() const { return block[0] * block[1] * block[2]; }
  bool is_copy() const { return threads() == 0; }
};

inline double seconds_in(const std::vector<KernelRecord>& records) {
  double sum = 0;
  for (const KernelRecord& record : records) sum += record.seconds;
  return sum;
}

/// A case that passed its checks. `verify` leaves the samples empty.
struct Row {
  CaseId id;
  Kind kind = Kind::workload;
  std::vector<std::string> size_params{};  // the parameters that a size sweep varies
  std::int64_t items = 0;
  int repetition = 0;  // from 0
  int repetitions = 1;

  std::vector<double> samples_seconds{};
  double cpu_seconds = 0;    // the host thread's CPU time for each sample
  std::string stopped_by{};  // "precision", "time-cap", "sample-cap" or "fixed-count"

  double bytes_read = 0;  // the fewest that the job must move
  double bytes_written = 0;
  double flops = 0;
  double limit_seconds = 0;  // that work at the ceilings which bind this path; zero if unknown
  Ceilings ceilings{};       // as measured nearest in time to this case
  std::int64_t scratch_bytes = 0;
  std::int64_t chunks = 1;
  std::optional<Phases> phases{};
  OneOffCosts one_off{};

  int checked_runs = 0;
  bool reproducible = true;          // the same bits on every checked run of one input
  double error_share = 0;            // the largest error, as a share of its tolerance
  double sm_clock_hertz = 0;         // the median around the samples; zero where not measured
  std::vector<std::string> flags{};  // such as "throttled"; docs/reference/reports.md lists them
  std::vector<KernelCounters> counters{};

  int machine = 0;  // an index into Results::machines

  std::string arithmetic{};  // whose ceiling applies: "f32", "f64", "tf32", "f16" or "bf16"
  std::string bound_by{};    // what sets the limit: "memory", "link", "host memory" or `arithmetic`
  std::string reference{};   // what gave the right answer; empty for the CPU reference
  double tolerance = 0;      // the typical error that a derived tolerance allowed; or zero
  std::int64_t calls_per_sample = 1;  // each sample is still the time of one call
  std::string input_digest{};  // of the data that the input file gave; empty for generated input
  double bits = 0;             // that its arithmetic kept; zero for exact outputs, or with a check
  std::string precision{};     // what that is like: "f64", "f32", "tf32", "f16", "bf16" or "fp8"

  std::string launch{};         // "single", "stream" or "graph"; empty in the results of 0.1.0
  double host_seconds = 0;      // that a call on `device` keeps the host for
  bool waits_for_gpu = false;   // before it returns
  std::int64_t peak_bytes = 0;  // the most that a framework's function has allocated at once
  std::vector<KernelRecord> kernels{};
};

/// In a longer single call, the events and the writes that stay in the cache hardly count.
inline constexpr double long_call_seconds = 0.5e-3;

/// How a row's samples were taken, whichever release stored it.
std::string launch_of(const Row& row);

/// A case that gave a wrong answer or did not finish. It has no time.
struct Failure {
  CaseId id;
  std::string status;  // "wrong", "crashed", "timeout" or "unchecked"
  std::string message;
  std::string reproduce{};  // a shell command
  int machine = 0;
  std::string cause{};  // such as "out-of-bounds"; docs/reference/checks.md lists them
};

/// A case that could not run, which is not a failure.
struct Skip {
  CaseId id;
  std::string reason;
  int machine = 0;
};

/// One share of a run that was split with --shard. `index` counts from 1.
struct Shard {
  int index = 1;
  int count = 1;
};

/// The `preset` of results that hold verdicts and no times.
inline constexpr const char* verify_preset = "verify";

/// A whole run, as results.json holds it.
struct Results {
  std::vector<Machine> machines;  // one, unless several GPUs or shards took part
  std::string date;               // ISO 8601
  std::string command_line;       // quoted for a shell
  std::string preset;
  std::uint64_t seed = 0;
  bool partial = false;
  std::optional<Shard> shard;
  std::string plan;  // a digest of the whole run's case names: equal in all of its shards
  std::vector<std::string> notes;  // such as "No GPU was found, so only the cpu path ran."

  std::vector<Row> rows;
  std::vector<Failure> failures;
  std::vector<Skip> skipped;

  std::string build{};  // a digest of the program that took the rows, with the user's kernels

  /// Whether some case passed, and none failed.
  bool passed() const { return !rows.empty() && failures.empty(); }
};

}  // namespace warpgauge::core
