// A workload as an experiment: each variant on each path, against one shared reference.

#include "plan/experiment.hpp"
#include "plan/proposals.hpp"
#include "workload/workload_job.hpp"

namespace warpgauge::bench {

Experiment workload_experiment(const WorkloadEntry& workload) {
  ExperimentInfo info{.name = workload.name, .about = workload.about};
  info.reads_files = true;  // Any workload reads a folder of .npy files.
  for (const core::PathKind& path : core::path_kinds) info.paths.emplace_back(path.name);
  for (const ParameterInfo& each : workload.parameters) info.parameters.push_back(each.name);
  for (const VariantEntry& variant : workload.variants) {
    info.variants.push_back(variant.name);
    for (const Tunable& each : variant.options.tunables) info.tunables.push_back(each.name);
  }
  const auto problems = std::make_shared<ProblemSource>(workload);
  const auto plan = [&workload, problems](const Request& request) {
    return plan_workload(workload, request, *problems);
  };
  const auto open = [&workload, problems](const Job& job,
                                          Session& session) -> std::unique_ptr<OpenJob> {
    const auto [problem, input_digest] = problems->problem_for(job);
    if (job.input_digest != 0 && input_digest != job.input_digest) {
      throw Unsupported(job.input + " has changed since the run began");
    }
    return open_workload_job(workload, job, problem, session);
  };
  return {info, plan, open};
}

}  // namespace warpgauge::bench
