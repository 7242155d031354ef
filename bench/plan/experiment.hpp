#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "trial/subject.hpp"
#include "warpgauge/bench/plan.hpp"

namespace warpgauge::bench {

/// Anything that can be planned and run: a workload, `transfer` or `alloc`.
struct Experiment {
  ExperimentInfo info;
  /// May run in the supervisor, so it must not touch the GPU.
  std::function<Plan(const Request&)> plan;
  std::function<std::unique_ptr<OpenJob>(const Job&, Session&)> open;
};

Experiment workload_experiment(const WorkloadEntry& workload);
Experiment transfer_experiment();
Experiment alloc_experiment();
std::vector<Experiment> all_experiments(const Registry& registry);

/// With experiments that will also run the plan, an input file is read only once.
Plan make_plan(const std::vector<Experiment>& all, const Request& request);

}  // namespace warpgauge::bench
