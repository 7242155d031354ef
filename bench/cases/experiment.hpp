#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "gpu/session.hpp"
#include "warpgauge/bench/plan.hpp"

namespace warpgauge::bench {

/// A case that has its buffers, and can be called. A check that fails throws WrongResult.
class OpenCase {
 public:
  virtual ~OpenCase() = default;
  /// Takes one sample. If `checked`, it poisons the outputs before and validates them afterwards.
  virtual Sample call(bool checked) = 0;
  /// The checks that follow the last sample. They may replace the job's input.
  virtual void finish() {}
  /// Adds the work that a call does, and what the checks found, to a row with its samples.
  virtual void describe(core::Row& row) const = 0;
  /// The bytes that a call moves between the host and the GPU.
  virtual double link_bytes() const = 0;
};

/// A job whose input is ready. Cases that are open together must be on one path.
class OpenJob {
 public:
  virtual ~OpenJob() = default;
  virtual std::unique_ptr<OpenCase> open(const Case& chosen) = 0;
  /// Called after a failure, which may have damaged guard bands.
  virtual void drop_buffers() {}
};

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
