#include "trial/fresh_check.hpp"

#include "problem/fresh_input.hpp"
#include "trial/later_failures.hpp"

namespace warpgauge::bench {
namespace {

/// What the variant throws on this input, or else what is wrong with its outputs.
std::optional<CaseFailure> failure_on(const Dataset& data, CheckedCalls& calls) {
  calls.load(data);
  // A graph must read the new contents too.
  const auto call = [&] { calls.samples_from_graph() ? calls.poisoned_sample() : calls.call(); };
  if (auto thrown = exception_from(call)) return thrown;
  return calls.mistake();
}

/// An array that the reference ignores may follow from the others, as a saved mean does. A variant
/// is right to rely on that, and the fresh input has then broken it.
bool reads_an_ignored_array(const Dataset& fresh, CheckedCalls& calls, bool has_thrown) {
  const std::optional<Dataset> mixed =
      with_ignored_arrays_restored(calls.job().first_dataset(), fresh);
  if (!mixed || has_thrown) return mixed.has_value();
  const std::uint64_t before = calls.latest_fingerprint();
  failure_on(*mixed, calls);
  const bool differs = calls.latest_fingerprint() != before;
  calls.load(fresh);
  return differs;
}

void check_on(const Dataset& fresh, CheckedCalls& calls) {
  const std::optional<CaseFailure> failure = failure_on(fresh, calls);
  if (!failure) return;
  if (!is_about_outputs(*failure)) throw on_fresh_input(*failure);
  const bool has_thrown = failure->cause == Cause::exception;
  const WrongResult stale(failure->what(), Cause::stale_answer);
  if (!has_thrown && calls.latest_fingerprint() == calls.first_fingerprint()) {
    throw on_fresh_input(stale, ", where it replayed a cached answer");
  }

  if (fresh.demand() == Demand::another_output) return;
  std::string message = on_fresh_input(*failure).what();
  if (fresh.demand() == Demand::right_if_unrelated) {
    if (reads_an_ignored_array(fresh, calls, has_thrown)) return;
    message +=
        ". If it rightly relies on some property of its input, have the reference raise an "
        "exception for input without it";
  }
  throw CaseFailure(failure->verdict, message, has_thrown ? failure->cause : stale.cause);
}

}  // namespace

void check_on_fresh_input(CheckedCalls& calls) {
  calls.path().freeze_scratch(false);  // Other values may need more.
  for (const Dataset& fresh : calls.job().fresh_datasets()) check_on(fresh, calls);
}

}  // namespace warpgauge::bench
