#include "isolation/job_holder.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isolation/google_benchmark.hpp"
#include "trial/problem_job.hpp"

namespace warpgauge::bench {

std::string input_key(const Job& job) {
  return fmt::format("{} {} {} {} {} {}", job.experiment, job.given, job.input, job.seed,
                     job.offset, static_cast<int>(job.stress));
}

JobHolder::JobHolder(const Registry& registry, const Settings& settings)
    : experiments_(all_experiments(registry)), session_(settings, cpu_caches()) {}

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
