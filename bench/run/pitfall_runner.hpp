#pragma once

#include <string>
#include <vector>

#include "builtin/pitfalls/pitfalls.hpp"
#include "isolation/supervisor.hpp"

namespace warpgauge::bench {

/// What the harness made of a pitfall, and of the right variant beside it.
struct Demonstration {
  Outcome broken;
  Outcome right;
  bool caught = false;  // it failed with the expected cause, and the right variant passed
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
