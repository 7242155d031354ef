#include "trial/batch_checks.hpp"

#include "problem/cause.hpp"
#include "trial/fresh_check.hpp"
#include "trial/later_failures.hpp"

namespace warpgauge::bench {
namespace {

std::optional<CaseFailure> failure_in_replays(CheckedCalls& calls) try {
  calls.sample(true);
  check_sample_on_fresh_input(calls);
  calls.load(calls.job().first_dataset());
  return std::nullopt;
} catch (...) {
  const CaseFailure failure = current_failure({});
  if (!failure.outcome().failed()) throw;
  return failure;
}

bool is_only_right_in_last_call(const Dataset& data, CheckedCalls& calls) {
  calls.load(data);
  if (exception_from([&] { calls.poisoned_sample(); }) || calls.mistake()) return false;
  // A function with graphs of its own takes its earlier outputs back, which is no fault.
  std::optional<WrongResult> wrong;
  return exception_from([&] { wrong = calls.mistake_in(calls.earlier_call()->arrays()); }) || wrong;
}

}  // namespace

void check_replays(CheckedCalls& calls) {
  const std::optional<CaseFailure> failure = failure_in_replays(calls);
  if (!failure) return;
  if (failure->verdict == Verdict::wrong) {
    calls.load(calls.job().first_dataset());
    // What comes and goes is a race, which another launch mode would only hide.
    if (!failure_in_replays(calls)) throw CaseFailure(*failure);
  }
  throw CaseFailure(
      blamed_on(Cause::wrong_in_graph, failure->outcome(), !calls.returns_its_outputs()));
}

void check_earlier_call(CheckedCalls& calls) {
  const std::vector<Dataset>& fresh = calls.job().fresh_datasets();
  if (is_only_right_in_last_call(calls.job().first_dataset(), calls) ||
      (!fresh.empty() && is_only_right_in_last_call(fresh.back(), calls))) {
    throw CaseFailure(Verdict::unsupported, "only the last call of its batch could be validated",
                      Cause::later_call);
  }
}

}  // namespace warpgauge::bench
