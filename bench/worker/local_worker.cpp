// The worker itself: it runs cases in this process, and turns what they throw into verdicts.

#include <algorithm>
#include <iterator>

#include "cases/job_holder.hpp"
#include "gpu/nvtx.hpp"
#include "worker/google_benchmark.hpp"

namespace warpgauge::bench {
namespace {

class LocalWorker final : public Worker {
  /// Does some work on a case, and turns what that throws into a CaseFailure.
  auto guarded(const core::CaseId& id, const auto& work) {
    try {
      return work();
    } catch (...) {
      started_.clear();
      jobs_.current().drop_buffers();
      throw current_failure(id);
    }
  }

 public:
  LocalWorker(const Registry& registry, const Settings& settings, ProcessOwner owner)
      : jobs_(registry, settings),
        sample_(owner == ProcessOwner::worker ? sample_with_google_benchmark : sample_directly) {}

  Inventory inventory() override { return jobs_.session().inventory(); }
  core::Machine calibrate() override { return jobs_.session().calibrated(); }
  Plan plan(const Request& request) override { return jobs_.plan(request); }

  void open(const Job& job) override {
    started_.clear();
    jobs_.open(job);
  }

  core::Row check(const Case& chosen) override {
    return guarded(chosen.id, [&] { return check_case(jobs_.session(), jobs_.current(), chosen); });
  }

  void start(int slot, const Case& chosen) override {
    started_.resize(slot);
    guarded(chosen.id, [&] {
      started_.push_back(std::make_unique<TimedCase>(jobs_.session(), jobs_.current(), chosen));
    });
  }

  std::vector<double> sample(const Turn& turn) override {
    TimedCase& timed = *started_.at(turn.slot);
    const core::CaseId id = timed.id();
    return guarded(id, [&] {
      const CaseRange range(id);
      timed.follow_link();
      if (turn.follows_rival) timed.warm_again();
      const std::vector<Sample> samples = sample_(timed, turn);
      timed.keep(turn.repetition, samples);
      std::vector<double> seconds;
      std::ranges::transform(samples, std::back_inserter(seconds), &Sample::seconds);
      return seconds;
    });
  }

  std::vector<core::Row> finish(int slot) override {
    const std::unique_ptr<TimedCase> timed = std::move(started_.at(slot));
    return guarded(timed->id(), [&] { return timed->finish(); });
  }

 private:
  JobHolder jobs_;
  std::vector<Sample> (*sample_)(TimedCase&, const Turn&);
  std::vector<std::unique_ptr<TimedCase>> started_;
};

}  // namespace

std::unique_ptr<Worker> make_local_worker(const Registry& registry, const Settings& settings,
                                          ProcessOwner owner) {
  return std::make_unique<LocalWorker>(registry, settings, owner);
}

}  // namespace warpgauge::bench
