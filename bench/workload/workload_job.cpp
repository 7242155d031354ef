#include "workload/workload_job.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "gpu/nvtx.hpp"
#include "problem/float_faults.hpp"
#include "problem/hard_input.hpp"
#include "trial/problem_job.hpp"
#include "workload/buffer_files.hpp"
#include "workload/choose_reference.hpp"
#include "workload/large_job.hpp"
#include "workload/preconditions.hpp"

namespace warpgauge::bench {
namespace {

constexpr std::uint64_t fresh_seed_mask = 0x5bd1e995'9e3779b9;

void require_applies(const WorkloadEntry& workload, const WorkloadProblem& problem, Stress stress) {
  for (const Verification::Exemption& exemption : workload.verification.exemptions) {
    // Inputs that must not be large are unlikely to be tiny, infinite or NaN.
    const bool covers_it =
        leaves_range(stress) && includes_stress({exemption.stress}, Stress::magnitude);
    if (covers_it || includes_stress({exemption.stress}, stress))
      throw Unsupported(exemption.reason);
  }
  const bool judges_finiteness = stress == Stress::magnitude || stress == Stress::nan;
  if (judges_finiteness && std::ranges::none_of(problem.buffers, is_float_output)) {
    throw Unsupported("no output can hold a NaN or an infinity");
  }
  if (stress == Stress::tiny && !problem.derives_tolerance) {
    throw Unsupported("only a derived tolerance follows the inputs' scale");
  }
}

Dataset first_dataset(const WorkloadEntry& workload, const Job& job,
                      const WorkloadReference& source) {
  const WorkloadProblem& problem = *source.problem;
  Dataset plain(problem, first_inputs(problem, job.seed), source.gpu);
  if (!changes_values(job.stress)) return plain;

  Hardness hardness{job.stress, job.seed, workload.verification.domain};
  hardness.check_input = std::bind_front(&WorkloadProblem::check_input, &problem);
  if (!problem.from_file) {
    hardness.redraw = [&](const RawViews& inputs, const detail::Draws& draws) {
      Random random(job.seed, &draws);
      problem.generate(inputs, random);
    };
  }
  return hardened(plain, hardness);
}

/// They are generated, but keep the constants of `first`.
Contents fresh_inputs(const WorkloadProblem& problem, const Dataset& first, std::uint64_t seed) {
  const NvtxRange range("generate");
  Contents inputs = room_for(problem, &BufferSpec::is_read);
  Random random(seed ^ fresh_seed_mask);
  problem.generate(inputs.views, random);
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    if (!problem.buffers[i].shape.is_constant) continue;
    copy_on_host({inputs.views[i].data, first.inputs()[i].data, problem.buffers[i].bytes()});
  }
  return inputs;
}

class WorkloadJob final : public ProblemJob {
 public:
  WorkloadJob(const WorkloadEntry& workload, const Job& job, Session& session, Dataset first,
              std::vector<Dataset> fresh, std::shared_ptr<const WorkloadProblem> problem)
      : ProblemJob(session, job, std::move(first), std::move(fresh)),
        workload_(workload),
        settings_(session.settings()),
        problem_(std::move(problem)) {}

  void deliver(const Arrays& outputs) const override {
    const RawViews views = with_outputs(*problem_, first_dataset().inputs(), outputs);
    if (settings_.answer != nullptr) {
      *settings_.answer = problem_->answer(views);
    } else if (!settings_.output.ends_with('/')) {
      formats::write_table(settings_.output, problem_->answer(views));
    } else if (problem_->outputs_are_moved) {
      throw UsageError("cannot write " + settings_.output +
                       ": the input is too far from the origin for arrays of float32 to hold its "
                       "answer, so write a .csv file");
    } else {
      write_outputs(*problem_, views, settings_.output);
    }
  }

  std::string_view stream_advice() const override {
    return "Queue all work on context.stream(), or join it with an event. If it is meant to launch "
           "on the default stream, register it with .default_stream = true";
  }

 private:
  VariantEntry variant_for(const Case& chosen, const Path& /*path*/) const override {
    const VariantEntry& variant = workload_.variant(chosen.id.variant);
    require_accepts(variant, *problem_, stress());
    return variant;
  }

  const WorkloadEntry& workload_;
  const Settings& settings_;
  std::shared_ptr<const WorkloadProblem> problem_;
};

}  // namespace

Contents first_inputs(const WorkloadProblem& problem, std::uint64_t seed) {
  const NvtxRange range("generate");
  Contents inputs = room_for(problem, &BufferSpec::is_read);
  Random random(seed);
  if (problem.from_file) {
    problem.read_input(inputs.views, random);
  } else {
    problem.generate(inputs.views, random);
  }
  return inputs;
}

std::unique_ptr<OpenJob> open_workload_job(const WorkloadEntry& workload, const Job& job,
                                           std::shared_ptr<const WorkloadProblem> problem,
                                           Session& session) {
  if (job.stress != Stress::none) require_applies(workload, *problem, job.stress);
  if (is_large(job.stress)) return open_large_job(workload, job, session);

  Dataset first = first_dataset(workload, job, choose_reference(workload, job, *problem, session));
  std::vector<Dataset> fresh;
  const Mode mode = session.settings().mode;
  // Of the stresses, only a graph's replay gains anything from a second input.
  const bool is_plain = job.stress == Stress::none && (mode == Mode::time || mode == Mode::verify);
  if (is_plain || job.stress == Stress::graph) {
    fresh.push_back(first.with(fresh_inputs(*problem, first, job.seed), Demand::right));
  }
  return std::make_unique<WorkloadJob>(workload, job, session, std::move(first), std::move(fresh),
                                       std::move(problem));
}

}  // namespace warpgauge::bench
