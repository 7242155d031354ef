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
  CaseFailure failure = current_failure({});
  if (!failure.outcome().failed()) throw;
  return failure;
}

/// What is wrong with the earlier call of a batch whose last call is right.
std::optional<CaseFailure> failure_in_earlier_call(const Dataset& data, CheckedCalls& calls) {
  calls.load(data);
  if (&data == &calls.job().first_dataset()) {
    calls.sample(true);
  } else if (exception_from([&] { calls.poisoned_sample(); }) || calls.mistake()) {
    return std::nullopt;  // The check on fresh input will judge this.
  }
  std::optional<CaseFailure> wrong;
  const std::optional<CaseFailure> thrown =
      exception_from([&] { wrong = calls.mistake_in(calls.earlier_call()->arrays()); });
  return thrown ? thrown : wrong;
}

void check_earlier_call_on(const Dataset& data, CheckedCalls& calls) {
  const std::optional<CaseFailure> failure = failure_in_earlier_call(data, calls);
  if (!failure) return;
  // What comes and goes is a race, which single calls would only hide.
  if (!failure_in_earlier_call(data, calls)) throw on_later_call(WrongResult(failure->what()));
  // It need be no fault, since a function with graphs of its own takes its earlier outputs back.
  throw CaseFailure(Verdict::unsupported, "only the last call of its batch could be validated",
                    Cause::later_call);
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
  check_earlier_call_on(calls.job().first_dataset(), calls);
  const std::vector<Dataset>& fresh = calls.job().fresh_datasets();
  if (!fresh.empty()) check_earlier_call_on(fresh.back(), calls);
}

}  // namespace warpgauge::bench
