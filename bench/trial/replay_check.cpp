#include "trial/replay_check.hpp"

#include "problem/cause.hpp"
#include "trial/fresh_check.hpp"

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

}  // namespace warpgauge::bench
