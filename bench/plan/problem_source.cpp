#include "plan/problem_source.hpp"

#include <cstring>

#include "problem/contents.hpp"
#include "problem/fingerprint.hpp"

namespace warpgauge::bench {
namespace {

std::uint64_t digest_of_inputs(const WorkloadProblem& problem) {
  const Contents inputs = room_for(problem, &BufferSpec::is_read);
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    // The file need not fill every byte, such as those that pad a struct.
    const RawView view = inputs.views[i];
    if (view.size > 0) std::memset(view.data, 0, problem.buffers[i].bytes());
  }
  Random random(0);  // This fills whatever the file does not supply.
  problem.read_input(inputs.views, random);
  return fingerprint(problem, inputs.views);
}

}  // namespace

JobProblem ProblemSource::problem_for(const Job& job) {
  if (job.input.empty()) return {workload_.make(job.given, {})};
  if (!latest_.problem || latest_input_ != job.input || latest_params_ != job.given) {
    latest_ = {};  // Two files' contents need not fit in memory at once.
    const std::shared_ptr<const WorkloadProblem> problem = workload_.make(job.given, job.input);
    latest_ = {problem, digest_of_inputs(*problem)};
    latest_input_ = job.input;
    latest_params_ = job.given;
  }
  return latest_;
}

}  // namespace warpgauge::bench
