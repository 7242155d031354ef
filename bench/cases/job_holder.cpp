#include "cases/job_holder.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warpgauge::bench {

std::string input_key(const Job& job) {
  return fmt::format("{} {} {} {} {} {}", job.experiment, job.given, job.input, job.seed,
                     job.offset, static_cast<int>(job.stress));
}

Edge edge_of(const Job& job) {
  if (job.stress != Stress::stray) return Edge::none;
  return job.seed % 2 == 1 ? Edge::end : Edge::start;
}

OpenJob& JobHolder::open(const Job& job) {
  if (job_ && key_ == input_key(job)) return *job_;
  job_.reset();
  session_.memory().set_edge(edge_of(job));
  const auto name_of = [](const Experiment& experiment) { return experiment.info.name; };
  const auto experiment = std::ranges::find(experiments_, job.experiment, name_of);
  if (experiment == experiments_.end()) {
    throw UsageError(fmt::format(
        "the worker has no workload '{}'; give serve_if_worker the registry that holds it",
        job.experiment));
  }
  try {
    job_ = experiment->open(job, session_);
  } catch (...) {
    throw current_failure({});
  }
  key_ = input_key(job);
  return *job_;
}

}  // namespace warpgauge::bench
