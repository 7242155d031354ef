#include "validation/referee.hpp"

#include <fmt/format.h>

#include "planning/sizes.hpp"
#include "validation/dataset.hpp"
#include "validation/diagnosis.hpp"

namespace warpgauge::bench {
namespace {

void hold_to_cpu(const Problem& problem, const GpuTraits& gpu, std::uint64_t seed) {
  const Dataset trusted(Referee{&problem}, seed);
  const Answer on_gpu({&problem, &gpu}, trusted.inputs());
  Checker checker;
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    if (!problem.buffers[i].is_count) continue;
    checker.exact_elements(elements_of(problem.buffers[i], on_gpu.views()[i]),
                           trusted.answer()[i].data);
  }
  if (checker.passed()) trusted.check(on_gpu.views(), checker);
  if (checker.passed()) return;
  throw UsageError(fmt::format("gpu_reference() disagrees with reference() at {}: {}",
                               core::to_text(problem.params),
                               diagnose(checker, problem, on_gpu.views())));
}

}  // namespace

Referee choose_referee(const WorkloadEntry& workload, const Job& job, const Problem& problem,
                       const Session& session) {
  if (!problem.has_gpu_reference || !session.inventory().machine.gpu) return {&problem};
  if (problem.is_small()) {
    if (session.settings().mode == Mode::verify) hold_to_cpu(problem, session.gpu(), job.seed);
    return {&problem};
  }
  hold_to_cpu(*smaller_relative(workload, problem, &Problem::is_small), session.gpu(), job.seed);
  return {&problem, &session.gpu()};
}

}  // namespace warpgauge::bench
