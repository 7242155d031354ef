#include "trial/open_trials.hpp"

#include <utility>

#include "gpu/nvtx.hpp"
#include "problem/case_failure.hpp"
#include "trial/sampling.hpp"

namespace warpgauge::bench {

std::vector<Sample> sample_directly(Trial& trial, const Turn& turn) {
  std::vector<Sample> samples(turn.samples);
  for (Sample& sample : samples) {
    const double start = thread_cpu_seconds();
    sample = trial.take(turn.checked);
    sample.cpu_seconds = thread_cpu_seconds() - start;
  }
  return samples;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the id may belong to a trial that is dropped
void OpenTrials::guarded(core::CaseId id, const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    started_.clear();
    job_->drop_buffers();
    throw current_failure(id);
  }
}

core::Row OpenTrials::check(const Case& chosen) {
  core::Row row;
  guarded(chosen.id, [&] { row = Trial(*session_, chosen, job_->open(chosen)).finish().front(); });
  return row;
}

void OpenTrials::start(int slot, const Case& chosen) {
  started_.resize(slot);
  guarded(chosen.id, [&] {
    started_.push_back(std::make_unique<Trial>(*session_, chosen, job_->open(chosen)));
    started_.back()->warm_up();
  });
}

std::vector<double> OpenTrials::sample(const Turn& turn) {
  Trial& trial = *started_.at(turn.slot);
  std::vector<double> seconds;
  guarded(trial.id(), [&] {
    const CaseRange range(trial.id());
    trial.follow_link();
    if (turn.follows_rival) trial.warm_again();
    seconds = trial.keep(turn.repetition, take_(trial, turn));
  });
  return seconds;
}

std::vector<core::Row> OpenTrials::finish(int slot) {
  std::vector<core::Row> rows;
  guarded(started_.at(slot)->id(), [&] { rows = std::exchange(started_[slot], {})->finish(); });
  return rows;
}

}  // namespace warpgauge::bench
