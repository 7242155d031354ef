// The worker itself: it runs cases in this process, and turns what they throw into verdicts.

#include "isolation/google_benchmark.hpp"
#include "isolation/job_holder.hpp"
#include "isolation/worker.hpp"
#include "trial/open_trials.hpp"

namespace warpgauge::bench {
namespace {

class LocalWorker final : public Worker {
 public:
  LocalWorker(const Registry& registry, const Settings& settings, ProcessOwner owner)
      : jobs_(registry, settings),
        sample_(owner == ProcessOwner::worker ? sample_with_google_benchmark : sample_directly) {}

  Inventory inventory() override { return jobs_.session().inventory(); }
  core::Machine calibrate() override { return jobs_.session().calibrated(); }
  Plan plan(const Request& request) override { return jobs_.plan(request); }

  void open(const Job& job) override {
    trials_.reset();
    trials_.emplace(jobs_.session(), jobs_.open(job), sample_);
  }

  core::Row check(const Case& chosen) override { return trials_->check(chosen); }
  void start(int slot, const Case& chosen) override { trials_->start(slot, chosen); }
  std::vector<double> sample(const Turn& turn) override { return trials_->sample(turn); }
  std::vector<core::Row> finish(int slot) override { return trials_->finish(slot); }

 private:
  JobHolder jobs_;
  TakeTurn sample_;
  std::optional<OpenTrials> trials_;
};

}  // namespace

std::unique_ptr<Worker> make_local_worker(const Registry& registry, const Settings& settings,
                                          ProcessOwner owner) {
  return std::make_unique<LocalWorker>(registry, settings, owner);
}

}  // namespace warpgauge::bench
