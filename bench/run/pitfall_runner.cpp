#include "run/pitfall_runner.hpp"

#include <functional>

#include "problem/cause.hpp"
#include "run/causes.hpp"
#include "run/sanitizer.hpp"
#include "warpgauge/bench/plan.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {

PitfallRunner::PitfallRunner(int device)
    : settings_{.mode = Mode::verify, .device = device, .gallery = true},
      supervisor_(registry_, settings_) {
  if (!supervisor_.inventory().machine.gpu) {
    throw MachineError("pitfalls needs a GPU, and " + supervisor_.inventory().no_gpu_reason);
  }
}

Demonstration PitfallRunner::demonstrate(const Pitfall& pitfall) {
  const Outcome right = run(pitfall, "right");
  const Outcome broken = run(pitfall, pitfall.name);
  const bool recognised = broken.failed() && broken.cause == pitfall.cause;
  return {broken, right, recognised && right.verdict == Verdict::passed};
}

Outcome PitfallRunner::run(const Pitfall& pitfall, const std::string& variant) {
  Selection selection{.workloads = {pitfall.workload},
                      .variants = {variant},
                      .paths = {std::string(core::device_path.name)},
                      .offset = pitfall.offset};
  for (const auto& [name, value] : parse_param_texts(pitfall.params)) {
    selection.params.push_back({name, {value}});
  }
  if (!pitfall.stress.empty()) {
    selection.stress = {pitfall.stress};
    return run_stressed(selection);
  }
  const Job job = make_plan(registry_, {selection}).front();
  const bool is_broken = variant == pitfall.name;
  if (is_broken && !pitfall.sanitizer.empty()) {
    return Sanitizer(pitfall.sanitizer, registry_, settings_, {}).run(job, job.cases.front());
  }
  supervisor_.set_timeout(is_broken ? pitfall.timeout_seconds : Pitfall{}.timeout_seconds);
  return supervisor_.run(job, job.cases.front());
}

Outcome PitfallRunner::run_stressed(const Selection& selection) {
  supervisor_.set_timeout(Pitfall{}.timeout_seconds);
  const RunCase run_case = std::bind_front(&Supervisor::run, &supervisor_);
  for (const Job& job : make_plan(registry_, {selection, Scope::verify})) {
    CaseResult result{job, job.cases.front(), run_case(job, job.cases.front())};
    if (result.outcome.failed()) {
      result.outcome = blamed_on(
          find_cause(registry_.workload(result.job.experiment), run_case, result), result.outcome);
    }
    if (result.outcome.verdict != Verdict::passed) return result.outcome;
  }
  return {};
}

}  // namespace warpgauge::bench
