#pragma once

#include <functional>
#include <string>
#include <vector>

#include "problem/array_problem.hpp"
#include "trial/framework.hpp"

// Checks and times functions that take arrays and return new ones, as the functions of PyTorch,
// CuPy and NumPy do. The Python package is a thin layer over this.

namespace warpgauge::bench {

struct ArrayVariant {
  std::string name;
  /// Gives the function these arguments, and returns a way to call it.
  std::function<std::function<std::shared_ptr<Returned>()>(const ArgumentCopies&)> bind;
};

/// One set of arguments, and all that runs on it.
struct ArrayContest {
  std::string name;  // may be empty
  ArrayTask task;
  std::vector<ArrayVariant> variants{};
};

struct ArrayComparison {
  std::string name;  // the workload's, in the results
  std::vector<ArrayContest> contests{};
  std::vector<std::string> paths{};  // for arrays on the GPU; those on the host take `cpu`
  Launch launch = Launch::single;
  /// By default, only single calls get a cold cache. A batch cannot have one, since all its calls
  /// work on the same arrays.
  std::optional<bool> cold_cache{};
  /// If set, each variant is checked under this stress, and is not timed.
  Stress stress = Stress::none;
  int device = 0;
  std::string command_line{};
  /// Called between samples. It, a variant or the reference may throw `Interrupted`.
  std::function<void()> poll = [] {};
};

/// Whatever else a variant throws fails its own case. What the reference throws on the caller's own
/// arrays fails the cases of that input, and is thrown on if no other input could be checked.
core::Results compare_arrays(const ArrayComparison& comparison, Framework& framework);

}  // namespace warpgauge::bench
