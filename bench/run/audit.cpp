#include "warpgauge/audit.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "problem/case_failure.hpp"
#include "run/preparation.hpp"
#include "warpgauge/core/path.hpp"
#include "workload/sizes.hpp"
#include "workload/spoils.hpp"
#include "workload/workload_answer.hpp"
#include "workload/workload_job.hpp"

namespace warpgauge {
namespace {

using namespace bench;

bool is_quick_to_audit(const WorkloadProblem& problem) {
  // Buffers that do not shrink with the items must not squeeze them all out.
  const std::int64_t most_bytes = problem.items > 4096 ? 8 << 20 : 32 << 20;
  return total_bytes(problem) <= most_bytes && problem.flops <= 0x1p28;
}

/// Holds changed copies of one input's answer to the workload's check.
class Auditor {
 public:
  Auditor(const WorkloadProblem& problem, std::uint64_t seed)
      : problem_(problem),
        inputs_(first_inputs(problem, seed)),
        answer_({&problem}, inputs_.views),
        // A reference that has a `Real` works in float here, as a variant would.
        right_(run_reference({&problem}, inputs_.views, problem.arithmetic == "f64")),
        spare_(room_for(problem, &BufferSpec::is_written)) {}

  void fill(CheckAudit& found) {
    try {
      found.right_share = answer_.check(written_among(problem_, right_.views), {}).error_share;
    } catch (const WrongResult& wrong) {
      found.objection = wrong.what();
      return;
    }
    for (std::size_t buffer = 0; buffer < problem_.buffers.size(); ++buffer) {
      const BufferSpec& spec = problem_.buffers[buffer];
      if (spec.is_written() && !spec.is_count && right_.views[buffer].size > 0) {
        audit_output(buffer, found);
      }
    }
  }

 private:
  /// The share of the tolerance that these outputs use, if they pass.
  std::optional<double> share_if_passed(const RawViews& got) try {
    return answer_.check(written_among(problem_, got), {}).error_share;
  } catch (const WrongResult&) {
    return std::nullopt;
  }

  /// The right answer, with one output changed.
  RawViews changed(std::size_t buffer, void (*change)(const BufferSpec&, RawView)) const {
    const BufferSpec& spec = problem_.buffers[buffer];
    const RawView right = right_.views[buffer];
    RawViews got = right_.views;
    got[buffer].data = spare_.views[buffer].data;
    std::copy_n(right.data, right.size * spec.element_bytes, got[buffer].data);
    change(spec, got[buffer]);
    return got;
  }

  void audit_output(std::size_t buffer, CheckAudit& found) {
    const BufferSpec& spec = problem_.buffers[buffer];
    const RawView right = right_.views[buffer];
    if (spec.element.is_floating()) {
      const std::optional<double> share = share_if_passed(changed(buffer, move_one_step));
      found.one_step_share = std::max(found.one_step_share, share);
    }
    for (const Spoil& spoil : spoils()) {
      if (spoil.needs_floats && !spec.element.is_floating()) continue;
      const RawViews got = changed(buffer, spoil.apply);
      if (!differs(spec, got[buffer], right)) continue;
      const std::optional<double> share = share_if_passed(got);
      found.answers.push_back(
          {.output = spec.name,
           .fault = std::string(spoil.name),
           .is_gross = spoil.is_gross && differs_by_much(spec, got[buffer], right),
           .passed = share.has_value(),
           .error_share = share.value_or(0)});
    }
  }

  const WorkloadProblem& problem_;
  Contents inputs_;
  WorkloadAnswer answer_;
  Contents right_;
  Contents spare_;
};

}  // namespace

bool CheckAudit::is_sound() const {
  return objection.empty() && std::ranges::none_of(answers, [](const SpoiledAnswer& answer) {
           return answer.is_gross && answer.passed;
         });
}

std::vector<CheckAudit> audit(const Selection& selection, const RunOptions& options) {
  const Registry& registry = registry_of(options);
  std::vector<std::string> names = selection.workloads;
  if (names.empty()) {
    for (const WorkloadEntry& workload : registry.workloads()) names.push_back(workload.name);
  }
  for (const std::string& name : names) registry.workload(name);  // `transfer` has no check.

  // Every workload has this one case for each input, whatever its variants.
  Selection inputs = selection;
  inputs.variants = {"reference"};
  inputs.paths = {std::string(core::cpu_path.name)};
  Plan plan = make_plan(registry, {inputs, Scope::quick});
  if (selection.input.empty()) {
    std::ranges::copy(make_plan(registry, {inputs, Scope::headline}), std::back_inserter(plan));
  }
  std::vector<CheckAudit> audits;
  for (const std::string& name : names) {
    const WorkloadEntry& workload = registry.workload(name);
    std::set<std::string> done;
    for (const Job& job : plan) {
      if (job.experiment != name) continue;
      std::unique_ptr<WorkloadProblem> problem = workload.make(job.given, job.input);
      if (!job.size_was_named) problem = smaller_relative(workload, *problem, is_quick_to_audit);
      if (!done.insert(core::to_text(problem->params)).second) continue;
      Auditor(*problem, job.seed).fill(audits.emplace_back(CheckAudit{name, problem->params}));
      if (audits.back().answers.empty() && audits.back().objection.empty()) {
        throw UsageError(name + " has no output to spoil at " + core::to_text(problem->params));
      }
    }
  }
  return audits;
}

}  // namespace warpgauge
