#include "trial/controls.hpp"

#include <vector>

#include "problem/cause.hpp"
#include "trial/problem_job.hpp"

namespace warpgauge::bench {
namespace {

/// The failed case without one of its conditions, and what it means if that passes.
struct Control {
  Job job;
  Case chosen;
  Cause cause;
};

bool passes(const RunCase& run, const Job& job, const Case& chosen) {
  return run(job, chosen).verdict == Verdict::passed;
}

Cause cause_of_size(const CaseResult& failing) {
  const Cause seen = failing.outcome.cause;
  if (seen == Cause::cannot_launch) return Cause::launch_limit;
  if (seen == Cause::timeout || seen == Cause::trap) return Cause::deadlock;
  return failing.job.stress == Stress::huge ? Cause::index_overflow : Cause::long_dimension;
}

Cause cause_of_stress(const CaseResult& failing) {
  switch (failing.job.stress) {
    case Stress::stray:
      return edge_of(failing.job) == Edge::end ? Cause::read_past_end : Cause::read_before_start;
    case Stress::ties:
      return Cause::ties;
    case Stress::magnitude:
      return Cause::overflow;
    case Stress::tiny:
      return Cause::tiny_values;
    case Stress::masks:
      return Cause::masked_values;
    case Stress::nan:
      return Cause::lost_nan;
    default:
      return cause_of_size(failing);
  }
}

std::vector<Control> controls_for(const CaseResult& failing, const ParamTexts& small) {
  std::vector<Control> controls;
  const auto add = [&](Cause cause) -> Control& {
    return controls.emplace_back(Control{failing.job, failing.chosen, cause});
  };
  const Stress stress = failing.job.stress;
  if (failing.chosen.id.path == core::device_path.name && !is_large(stress)) {
    add(Cause::unset_shared_memory).chosen.dirty_shared_memory = false;
    add(Cause::unset_variable).chosen.dirty_variables = false;
  }
  if (core::path_named(failing.chosen.id.path).takes_chunks() && failing.chosen.overlaps_calls) {
    add(Cause::concurrent_calls).chosen.overlaps_calls = false;
  }
  if (failing.job.offset != 0) add(Cause::misaligned).job.offset = 0;
  if (stress != Stress::none && stress != Stress::unset && !starts_plainly(stress)) {
    Job& plain = add(cause_of_stress(failing)).job;
    plain.stress = Stress::none;
    // A buffer that ends at a page starts off its boundary, and the control must share that.
    if (edge_of(failing.job) == Edge::end) plain.offset = 1;
    if (is_large(stress)) plain.given = small;
  }
  return controls;
}

/// A race may spoil any one call too. But each crash costs a new worker, and a large case is slow.
bool keeps_failing(const RunCase& run, const CaseResult& failing) {
  if (is_large(failing.job.stress)) return true;
  const int failures_needed = failing.outcome.verdict == Verdict::wrong ? 4 : 1;
  for (int failures = 0; failures < failures_needed; ++failures) {
    if (passes(run, failing.job, failing.chosen)) return false;
  }
  return true;
}

/// Whether calls overlap is a matter of chance, as a race in the kernel is. So the case and its
/// control take turns, and the case must fail several times while the control never does.
bool fails_only_with_overlap(const RunCase& run, const CaseResult& failing,
                             const Control& control) {
  constexpr int failures_needed = 6;  // A race does that once in 2^6 times.
  constexpr int most_turns = 128;
  int failures = 0;
  for (int turn = 0; turn < most_turns && failures < failures_needed; ++turn) {
    if (!passes(run, control.job, control.chosen)) return false;
    if (!passes(run, failing.job, failing.chosen)) ++failures;
  }
  return failures == failures_needed;
}

}  // namespace

Cause find_condition(const RunCase& run, const CaseResult& failing, const ParamTexts& small) {
  const Stress stress = failing.job.stress;
  if (is_condition(failing.outcome.cause)) return Cause::none;  // The case has named its own.
  // A hang costs a whole time-out each time that it is repeated.
  if (failing.outcome.verdict == Verdict::timeout && !is_large(stress)) return Cause::none;
  if (failing.chosen.kind != core::Kind::workload) return Cause::none;

  // A frequent race fails every control too, but not in the same way twice.
  if (stress == Stress::races &&
      run(failing.job, failing.chosen).message != failing.outcome.message) {
    return Cause::race;
  }

  for (const Control& control : controls_for(failing, small)) {
    // A race may let any one call pass, so a control must pass often.
    constexpr int passes_needed = 4;
    int passed = 0;
    while (passed < passes_needed && passes(run, control.job, control.chosen)) ++passed;
    if (passed == 0) continue;
    if (passed < passes_needed) return Cause::race;
    if (control.cause == Cause::concurrent_calls) {
      return fails_only_with_overlap(run, failing, control) ? control.cause : Cause::race;
    }
    return keeps_failing(run, failing) ? control.cause : Cause::race;
  }
  return Cause::none;
}

}  // namespace warpgauge::bench
