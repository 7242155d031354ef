#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "arrays/array.hpp"
#include "warpgauge/reference/checker.hpp"

// Checks and times functions that read a caller's own arrays and allocate their results, as the
// functions of PyTorch, CuPy and NumPy do. The Python package is a front over this.

namespace warpgauge::bench {

/// Keeps what one call returned alive, and describes it when asked. That is apart from the call
/// because a description takes time, and may not be allowed while a graph is captured.
using Returned = std::function<Arrays()>;

/// A function with its arguments bound.
struct ArrayVariant {
  std::string name;
  std::function<Returned()> call;
};

/// How the reference is asked to work: as its author wrote it, or as a derived tolerance needs it.
enum class Precision { as_given, in_float, in_double };

/// One set of arguments, and all that runs on it.
struct ArrayTask {
  std::string name;  // may be empty
  Arrays inputs;     // at least one
  std::function<Arrays(Precision)> reference;
  std::vector<ArrayVariant> variants{};
  std::optional<double> bytes{};  // by default, those of the inputs and outputs
  double flops = 0;
};

struct ArrayComparison {
  std::string name;  // the workload's, in the results
  std::vector<ArrayTask> tasks{};
  Launch launch = Launch::single;
  /// By default, only single calls get a cold cache. A batch cannot have one, since all its calls
  /// work on the same arrays.
  std::optional<bool> cold_cache{};
  std::optional<Tolerance> tolerance{};  // by default, derived from the reference
  std::string arithmetic{};              // by default, the first floating-point input's type
  int device = 0;
  cudaStream_t stream = nullptr;  // where the variants queue their work
  std::string command_line{};
  /// Called before each sample. It, a variant or the reference may throw `Interrupted`.
  std::function<void()> attend = [] {};
};

/// Whatever else a variant throws fails its own case, and what the reference throws on a task's own
/// inputs ends the comparison. The inputs hold other values meanwhile, and are always put back.
core::Results compare_arrays(const ArrayComparison& comparison);

}  // namespace warpgauge::bench
