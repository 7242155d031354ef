#include "workload/choose_reference.hpp"

#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "workload/sizes.hpp"
#include "workload/workload_job.hpp"

namespace warpgauge::bench {
namespace {

void hold_to_cpu(const WorkloadProblem& problem, const GpuTraits& gpu, std::uint64_t seed) {
  const Contents inputs = first_inputs(problem, seed);
  const Contents on_gpu = run_reference({&problem, &gpu}, inputs.views);
  try {
    WorkloadAnswer({&problem}, inputs.views).check(written_among(problem, on_gpu.views), {});
  } catch (const WrongResult& wrong) {
    throw UsageError(fmt::format("gpu_reference() disagrees with reference() at {}: {}",
                                 core::to_text(problem.params), wrong.what()));
  }
}

}  // namespace

WorkloadReference choose_reference(const WorkloadEntry& workload, const Job& job,
                                   const WorkloadProblem& problem, const Session& session) {
  if (!problem.has_gpu_reference || !session.inventory().machine.gpu) return {&problem};
  if (problem.is_small()) {
    if (session.settings().mode == Mode::verify) hold_to_cpu(problem, session.gpu(), job.seed);
    return {&problem};
  }
  hold_to_cpu(*smaller_relative(workload, problem, &WorkloadProblem::is_small), session.gpu(),
              job.seed);
  return {&problem, &session.gpu()};
}

}  // namespace warpgauge::bench
