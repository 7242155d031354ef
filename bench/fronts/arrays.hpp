#pragma once

#include <functional>
#include <string>
#include <vector>

#include "problem/array_problem.hpp"
#include "problem/dataset.hpp"
#include "trial/framework.hpp"
#include "warpgauge/bench/variant.hpp"

// Checks and times functions on a caller's arrays: those of PyTorch, CuPy and NumPy, and launchers
// in C++. The Python package and `warpgauge::compare` are thin layers over this.

namespace warpgauge::bench {

/// Calls a function on the arguments that it was bound to. A framework's has its own stream.
using ArrayCall = std::function<std::shared_ptr<Returned>(cudaStream_t)>;

struct ArrayVariant {
  std::string name;
  /// Gives the function these arguments, and returns a way to call it.
  std::function<ArrayCall(const ArgumentCopies&)> bind;
  VariantOptions options{};
  std::string remark{};  // a likely reason, should its values be wrong
};

/// One set of arguments, and all that runs on it.
struct ArrayContest {
  std::string name;  // may be empty
  ArrayTask task;
  std::vector<ArrayVariant> variants{};

  // For arguments that were varied from an example:
  Demand demand = Demand::right;
  Slacks slacks{};
  bool is_brief = false;
};

struct ArrayComparison {
  std::string name;  // the workload's, in the results
  std::vector<ArrayContest> contests{};
  std::vector<std::string> paths{};  // for arrays on the GPU; those on the host take `cpu`
  Launch launch = Launch::automatic;
  bool cold_cache = true;
  int device = 0;
  bool measures_ceilings = true;  // without them, rows have no limit
  std::string command_line{};
  /// What a user of this front should do about work on another stream, and about other causes.
  std::string stream_advice{};
  std::map<Cause, std::string> advice{};
  /// Called between samples. It, a variant or the reference may throw `Interrupted`.
  std::function<void()> poll = [] {};
};

/// Whatever else a variant throws fails its own case. What the reference throws on the caller's own
/// arrays fails the cases of that input, and is thrown on if no other input could be checked.
/// With a `framework`, its functions return their outputs, and the reference is watched for the
/// arguments that it writes. Without one, the outputs are the arguments that the roles name.
core::Results compare_arrays(const ArrayComparison& comparison, Framework* framework);

}  // namespace warpgauge::bench
