#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "trial/turns.hpp"
#include "warpgauge/bench/plan.hpp"

namespace warpgauge::bench {

class Worker;

/// Runs jobs in a worker process, and replaces that after a crash or a time-out. It holds no CUDA
/// context itself.
class Supervisor final : public TrialRunner {
 public:
  Supervisor(const Registry& registry, Settings settings, Isolation isolation = {});
  ~Supervisor() override;
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  /// What the first worker found. It starts one if none has run yet.
  const Inventory& inventory() override;
  const Settings& settings() const override { return settings_; }
  /// The machine with its ceilings measured.
  core::Machine calibrate();

  /// As `make_plan`, but in the worker, which keeps an input file's contents for the job.
  Plan plan(const Request& request);

  /// Consecutive cases of one job share its input, which the first of them prepares.
  Outcome run(const Job& job, const Case& chosen);

  void start(int slot, const Job& job, const Case& chosen) override;
  std::vector<double> sample(const Turn& turn) override;
  std::vector<core::Row> finish(int slot) override;
  /// Replaces the worker if this outcome has left it unfit for more cases.
  void recover(const Outcome& outcome) override;

  void set_timeout(double seconds) { isolation_.timeout_seconds = seconds; }
  void set_while_waiting(std::function<void()> call) { isolation_.while_waiting = std::move(call); }

  /// Lets the worker finish. The next case starts a new one.
  void retire_worker();

 private:
  Worker& worker();
  void open(const Job& job, const Case& chosen);

  const Registry* registry_;
  Settings settings_;
  Isolation isolation_;
  std::unique_ptr<Worker> worker_;
  std::optional<Inventory> inventory_;
  bool lost_gpu_ = false;     // a fault in this very process has left CUDA unusable
  std::string failed_input_;  // the latest job whose input could not be made
  Outcome input_failure_;
};

/// The argument with which a program is started as a worker, and its main function then.
inline constexpr const char* worker_argument = "--serve-as-worker";
int serve_as_worker(const std::function<Registry(const Settings&)>& make_registry);

}  // namespace warpgauge::bench
