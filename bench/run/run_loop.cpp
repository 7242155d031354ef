#include <atomic>
#include <exception>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include "run/preparation.hpp"
#include "trial/turns.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {
namespace {

/// Ends a GPU's thread because another one has failed. That one tells why.
struct Abandoned : std::exception {};

/// The job's cases, in groups that share a path's buffers and so can be sampled in turns.
std::vector<std::vector<Entrant>> group_rivals(Supervisor& supervisor, const Job& job,
                                               bool takes_turns) {
  const std::size_t largest_group = takes_turns ? 8 : 1;
  std::vector<std::vector<Entrant>> groups;
  const Case* before = nullptr;
  for (const Case& chosen : job.cases) {
    const bool is_rival = before != nullptr && chosen.kind == core::Kind::workload &&
                          before->id.path == chosen.id.path &&
                          before->chunk_items == chosen.chunk_items &&
                          before->chunk_unit == chosen.chunk_unit;
    if (!is_rival || groups.back().size() == largest_group) groups.emplace_back();
    groups.back().push_back({&supervisor, &job, &chosen});
    before = &chosen;
  }
  return groups;
}

class RunLoop {
 public:
  explicit RunLoop(Preparation& prepared) : prepared_(prepared), options_(prepared.options) {}

  void run_on_all_devices(int gpus) {
    prepared_.supervisor->retire_worker();
    std::vector<core::Machine>& machines = prepared_.results.machines;
    const int first = prepared_.first_machine;
    machines.resize(std::max<std::size_t>(first + gpus, machines.size()),
                    core::Machine(machines[first]));

    std::exception_ptr failure;
    std::vector<std::jthread> threads(gpus);
    for (int device = 0; device < gpus; ++device) {
      threads[device] = std::jthread([&, device] {
        try {
          Settings settings = options_.settings;
          settings.device = device;
          Supervisor supervisor(*options_.registry, settings, options_.isolation);
          run_share(supervisor, take_shard(prepared_.plan, {device + 1, gpus}), settings,
                    first + device);
        } catch (...) {
          if (!abandoned_.exchange(true)) failure = std::current_exception();
        }
      });
    }
    threads.clear();
    if (failure) std::rethrow_exception(failure);
  }

  void run_share(Supervisor& supervisor, const Plan& plan, const Settings& settings, int machine) {
    if (plan.empty()) return;
    supervisor.set_while_waiting([this] { attend(); });
    {
      const std::scoped_lock alone(host_);
      const core::Machine measured = supervisor.calibrate();
      const std::scoped_lock lock(records_);
      prepared_.results.machines[machine] = measured;
    }
    // Cases that are open together hold all their scratch memory at once, and a sanitizer wants new
    // buffers for each.
    const bool takes_turns = settings.device_memory == 0 && !settings.exact_buffers &&
                             !supervisor.inventory().instrumented;
    for (const Job& job : plan) {
      for (const std::vector<Entrant>& rivals : group_rivals(supervisor, job, takes_turns)) {
        attend(rivals.front().chosen);
        const std::vector<Outcome> outcomes = run_rivals(rivals);
        const std::scoped_lock lock(records_);
        for (std::size_t i = 0; i < rivals.size(); ++i) {
          prepared_.record({job, *rivals[i].chosen, outcomes[i]}, settings, machine);
        }
      }
    }
  }

 private:
  /// Cases that the wall clock times have the host to themselves.
  std::vector<Outcome> run_rivals(const std::vector<Entrant>& rivals) {
    if (core::path_named(rivals.front().chosen->id.path).is_resident()) {
      const std::shared_lock beside_others(host_);
      return time_in_turns(rivals);
    }
    const std::scoped_lock alone(host_);
    return time_in_turns(rivals);
  }

  /// Gives the observer its turn: before each case, and while a worker is busy.
  void attend(const Case* starting = nullptr) {
    if (abandoned_) throw Abandoned();
    const std::scoped_lock lock(records_);
    options_.observer->waiting(prepared_.results);
    if (starting != nullptr) options_.observer->starting(*starting);
  }

  Preparation& prepared_;
  const RunOptions& options_;
  std::mutex records_;  // guards the results and the observer
  std::shared_mutex host_;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace

void run_plan(Preparation& prepared) {
  RunLoop loop(prepared);
  const int gpus = prepared.supervisor->inventory().gpus;
  if (prepared.options.all_devices && gpus > 1) {
    loop.run_on_all_devices(gpus);
  } else {
    loop.run_share(*prepared.supervisor, prepared.plan, prepared.options.settings,
                   prepared.first_machine);
  }
  prepared.supervisor->retire_worker();
}

}  // namespace warpgauge::bench
