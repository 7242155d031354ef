#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "isolation/supervisor.hpp"
#include "problem/case_failure.hpp"

namespace warpgauge::bench {

/// Runs the cases of one job at a time. When a case goes wrong, the call throws CaseFailure, and
/// all started cases are dropped. UsageError and MachineError pass through to the command.
class Worker {
 public:
  virtual ~Worker() = default;
  virtual Inventory inventory() = 0;
  virtual core::Machine calibrate() = 0;
  virtual Plan plan(const Request& request) = 0;
  /// Makes the job's input and the reference's answer, unless they are ready already.
  virtual void open(const Job& job) = 0;

  /// Checks a case without timing it.
  virtual core::Row check(const Case& chosen) = 0;

  // These are the steps of a TrialRunner.
  virtual void start(int slot, const Case& chosen) = 0;
  virtual std::vector<double> sample(const Turn& turn) = 0;
  virtual std::vector<core::Row> finish(int slot) = 0;
};

/// Whose process a local worker runs in, and so who owns Google Benchmark's global state.
enum class ProcessOwner { caller, worker };

std::unique_ptr<Worker> make_local_worker(const Registry& registry, const Settings& settings,
                                          ProcessOwner owner);
/// `isolation` must outlive the worker.
std::unique_ptr<Worker> make_remote_worker(const Settings& settings, const Isolation& isolation);

}  // namespace warpgauge::bench
