#include "trial/trial.hpp"

#include <algorithm>
#include <iterator>

#include "gpu/nvtx.hpp"
#include "gpu/warm_up.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::bench {
namespace {

constexpr double throttled_below = 0.9;  // of the peak clock

template <class Field>
double median_of(const std::vector<Sample>& samples, const Field& field) {
  std::vector<double> values;
  std::ranges::transform(samples, std::back_inserter(values), field);
  return core::median(values);
}

core::Phases median_phases(const std::vector<Sample>& samples) {
  const auto phase = [&](double core::Phases::* member) {
    return median_of(samples, [&](const Sample& sample) { return *sample.phases.*member; });
  };
  return {phase(&core::Phases::h2d), phase(&core::Phases::kernel), phase(&core::Phases::d2h),
          phase(&core::Phases::rest)};
}

}  // namespace

Trial::Trial(Session& session, const Case& chosen, std::unique_ptr<Subject> subject)
    : session_(session), id_(chosen.id), subject_(std::move(subject)) {
  // A profiler's user wants just one call in the case's range, which the last checks make.
  if (session.settings().mode == Mode::profile) {
    const NvtxRange range("warm-up");
    subject_->start();
  } else {
    const CaseRange range(id_);
    subject_->start();
  }
}

void Trial::warm_up() {
  const CaseRange range(id_);
  await_quiet_gpu();
  follow_link();
  bench::warm_up([this] { return take(false); }, session_.peak_clock_hertz());
}

Sample Trial::take(bool checked) {
  const Sample sample = subject_->sample(checked);
  latest_seconds_ = sample.seconds;
  latest_calls_ = sample.calls;
  return sample;
}

void Trial::follow_link() {
  // Shorter transfers are bound by latency, and the link's drift does not show in them.
  if (subject_->link_bytes() >= 8 << 20) session_.follow_link(subject_->link_bytes());
}

void Trial::await_quiet_gpu() {
  if (core::path_named(id_.path).on_gpu) session_.await_quiet_memory();
}

void Trial::warm_again() {
  await_quiet_gpu();
  // On a cold cache there is only code to bring back.
  const double too_long_to_notice = session_.settings().cold_cache ? 0.5e-3 : 0.01;
  if (latest_seconds_ < too_long_to_notice && latest_calls_ == 1) take(false);
}

std::vector<double> Trial::keep(int repetition, std::span<const Sample> samples) {
  if (repetition >= std::ssize(repetitions_)) repetitions_.resize(repetition + 1);
  Repetition& kept = repetitions_[repetition];
  kept.samples.insert(kept.samples.end(), samples.begin(), samples.end());
  kept.ceilings = session_.inventory().machine.ceilings;
  std::vector<double> seconds;
  std::ranges::transform(samples, std::back_inserter(seconds), &Sample::seconds);
  return seconds;
}

std::vector<core::Row> Trial::finish() {
  const CaseRange range(id_);
  subject_->finish();
  if (repetitions_.empty()) {
    core::Row row{.id = id_};
    subject_->describe(row);
    return {row};
  }
  std::vector<core::Row> rows(repetitions_.size());
  for (int index = 0; index < std::ssize(rows); ++index) rows[index] = row_of(index);
  return rows;
}

core::Row Trial::row_of(int repetition) const {
  const auto& [samples, ceilings] = repetitions_[repetition];
  core::Row row{.id = id_,
                .repetition = repetition,
                .repetitions = static_cast<int>(repetitions_.size()),
                .ceilings = ceilings};
  for (const Sample& sample : samples) row.samples_seconds.push_back(sample.seconds);
  row.cpu_seconds = median_of(samples, &Sample::cpu_seconds);
  row.sm_clock_hertz = median_of(samples, &Sample::clock_hertz);
  if (samples.front().phases) row.phases = median_phases(samples);
  row.calls_per_sample = samples.front().calls;
  row.cpu_seconds /= samples.front().calls;
  if (median_of(samples, &Sample::host_bound) > 0.5) {
    row.flags.emplace_back("host-bound");
  }
  if (samples.front().repeats_in_place) row.flags.emplace_back("in-place-repeated");
  if (session_.instrumented()) row.flags.emplace_back("profiled");
  const double slow_clock = throttled_below * session_.peak_clock_hertz();
  if (row.sm_clock_hertz > 0 && row.sm_clock_hertz < slow_clock)
    row.flags.emplace_back("throttled");
  subject_->describe(row);
  return row;
}

}  // namespace warpgauge::bench
