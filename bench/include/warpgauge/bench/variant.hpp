#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <typeindex>
#include <vector>

#include "warpgauge/detail/workload_problem.hpp"

namespace warpgauge {

namespace bench {
class Returned;
}

class Registry;
struct WorkloadEntry;

/// A setting that the variant reads with `context.tunable`, and the values worth trying.
struct Tunable {
  std::string name;
  std::vector<std::int64_t> values{};
};

/// What a variant says about itself when it is registered.
struct VariantOptions {
  std::string about{};  // one line for `list`
  std::vector<Tunable> tunables{};
  /// It is there to be compared with on `device`, so the long presets keep it off the host paths.
  bool for_comparison = false;
  /// The ceiling that its flops are held against, if not the workload's: "f32", "f64", or for
  /// tensor cores "tf32", "f16" or "bf16".
  std::string arithmetic{};
  /// What the file that registers it was compiled for, such as 900 for sm_90. Leave it as it is.
#ifdef __CUDA_ARCH_LIST__
  std::vector<int> architectures{__CUDA_ARCH_LIST__};
#else
  std::vector<int> architectures{};
#endif
  /// False if it waits for the GPU, allocates, or keeps state on the host between calls. The
  /// `graph` stress then skips it.
  bool can_be_captured = true;
  /// If set, cases with more items are skipped.
  std::int64_t most_items = 0;
  /// A pipeline calls it on one chunk at a time, in order, and all chunks share `context.state`.
  bool sequential_chunks = false;
  /// A lower precision that a derived tolerance allows it: "f32", "tf32", "f16", "bf16" or "fp8".
  std::string tolerance{};

  /// It launches on CUDA's default stream, and is timed there.
  bool default_stream = false;
  /// What it needs of each size, or of those that `sizes` names. The sizes that the harness chooses
  /// are rounded up, and a case at any other is skipped.
  std::int64_t multiple_of = 1;
  std::int64_t at_least = 0;
  bool power_of_two = false;
  std::vector<std::string> sizes{};
  /// Each buffer must start on a multiple of this many bytes, up to 256.
  std::int64_t aligned_to = 1;
  /// Its calls must not overlap, as when they share a static buffer.
  bool one_call_at_a_time = false;
};

/// The one way in which the engine calls a variant. It fills the outputs among the views and
/// returns null, or it allocates its outputs and returns them.
template <class Space>
using ErasedVariant = std::function<std::shared_ptr<bench::Returned>(
    const Problem&, const RawViews&, Context<Space>&)>;

/// A registered variant. Either function may be empty.
struct VariantEntry {
  std::string name;
  VariantOptions options{};
  ErasedVariant<Device> on_device{};
  ErasedVariant<Host> on_host{};
  bool takes_chunks = true;  // the reference does not
};

namespace detail {

/// A workload in one of its element types. `element` is null if it has no choice of them.
struct ProblemType {
  WorkloadProblem* (*create)();
  ElementInfo (*element)();
};
using ProblemTypes = std::span<const ProblemType>;

/// A variant's function without its type, and the function that restores the type to call it.
template <class Space>
struct ErasedFunction {
  void (*function)() = nullptr;
  void (*call)(void (*function)(), const Problem&, const RawViews&, Context<Space>&) = nullptr;
};

struct VariantCode {
  ErasedFunction<Device> gpu;
  ErasedFunction<Host> cpu;
};
/// One for each of the workload's problem types.
using VariantCodes = std::span<const VariantCode>;

/// The C++ type that a `Workload<W>` or a `Variant<W>` names.
struct WorkloadKey {
  std::type_index type;
  std::type_index io;
  bool has_reference;  // If not, it is only a base that workloads derive from.
};

VariantEntry variant_entry(const std::string& name, VariantCodes codes,
                           const VariantOptions& options);
void add_variant(WorkloadEntry& workload, const VariantEntry& variant);
WorkloadEntry& add_workload(Registry& registry, const WorkloadKey& key, const std::string& name,
                            const std::string& about, ProblemTypes types);
void queue_workload(const WorkloadKey& key, const std::string& name, const std::string& about,
                    ProblemTypes types);
void queue_variant(const WorkloadKey& key, const std::string& name, VariantCodes codes,
                   const VariantOptions& options);

}  // namespace detail
}  // namespace warpgauge
