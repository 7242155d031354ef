#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "warpgauge/bench/job.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

/// A job's problem, and if that came from a file, a hash of the inputs that the file gave.
struct JobProblem {
  std::shared_ptr<const WorkloadProblem> problem;
  std::uint64_t input_digest = 0;
};

/// Makes a workload's problems. It keeps the latest one that came from a file, so that planning a
/// job and running it read the file only once.
class ProblemSource {
 public:
  explicit ProblemSource(const WorkloadEntry& workload) : workload_(workload) {}

  JobProblem problem_for(const Job& job);

 private:
  const WorkloadEntry& workload_;
  std::string latest_input_;
  ParamTexts latest_params_;
  JobProblem latest_;
};

}  // namespace warpgauge::bench
