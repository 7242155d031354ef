#pragma once

#include <string>
#include <vector>

#include "warpgauge/bench/job.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

/// A deliberately broken variant, and how the harness must catch it.
struct Pitfall {
  std::string name;  // the variant's
  std::string workload{};
  std::string params{};
  std::string mistake;
  std::string fix;
  Cause cause;              // what the harness must find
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

}  // namespace warpgauge::bench
