#pragma once

#include <string>
#include <vector>

#include "warpgauge/bench/supervisor.hpp"

namespace warpgauge::bench {

/// A deliberately broken variant, and how the harness must catch it.
struct Pitfall {
  std::string name;  // the variant's
  std::string workload{};
  std::string params{};
  std::string mistake;
  std::string fix;
  std::string symptom;      // words that the diagnosis must hold
  int offset = 0;           // it needs misaligned buffers
  bool faults = false;      // it really faults the GPU
  std::string sanitizer{};  // only this tool of compute-sanitizer's is sure to catch it
  double timeout_seconds = 60;
  std::string stress{};  // only this kind of `verify --stress` is sure to catch it
};

/// The whole gallery.
const std::vector<Pitfall>& pitfalls();

/// The gallery's own small workloads. Each has a variant `right`, which must pass, beside its
/// broken ones. They never mix with the real workloads.
Registry pitfall_registry();

/// What the harness made of a pitfall, and of the right variant beside it.
struct Demonstration {
  Outcome broken;
  Outcome right;
  bool caught = false;  // it failed with the expected diagnosis, and the right variant passed
};

/// Runs pitfalls through the ordinary harness, in worker processes. It needs a GPU.
class PitfallRunner {
 public:
  explicit PitfallRunner(int device);
  Demonstration demonstrate(const Pitfall& pitfall);

 private:
  Outcome run(const Pitfall& pitfall, const std::string& variant);
  Outcome run_stressed(const Selection& selection);

  Registry registry_ = pitfall_registry();
  Settings settings_;
  Supervisor supervisor_;
};

}  // namespace warpgauge::bench
