#include "trial/fresh_check.hpp"

#include "problem/cause.hpp"
#include "problem/fresh_input.hpp"
#include "trial/later_failures.hpp"

namespace warpgauge::bench {
namespace {

using Call = std::function<void()>;

/// What the variant throws on this input, or else what is wrong with its outputs.
std::optional<CaseFailure> failure_on(const Dataset& data, CheckedCalls& calls, const Call& call) {
  calls.load(data);
  if (auto thrown = exception_from(call)) return thrown;
  return calls.mistake();
}

/// An array that the reference ignores may follow from the others, as a saved mean does. A variant
/// is right to rely on that, and the fresh input has then broken it.
bool reads_an_ignored_array(const Dataset& fresh, CheckedCalls& calls, const Call& call,
                            bool has_thrown) {
  const std::optional<Dataset> mixed =
      with_ignored_arrays_restored(calls.job().first_dataset(), fresh);
  if (!mixed || has_thrown) return mixed.has_value();
  const std::uint64_t before = calls.latest_fingerprint();
  failure_on(*mixed, calls, call);
  const bool differs = calls.latest_fingerprint() != before;
  calls.load(fresh);
  return differs;
}

void check_on(const Dataset& fresh, CheckedCalls& calls, const Call& call) {
  const std::optional<CaseFailure> failure = failure_on(fresh, calls, call);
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
    if (reads_an_ignored_array(fresh, calls, call, has_thrown)) return;
    message +=
        ". If it rightly relies on some property of its input, have the reference raise an "
        "exception for input without it";
  }
  throw CaseFailure(failure->verdict, message, has_thrown ? failure->cause : stale.cause);
}

}  // namespace

void check_earlier_outputs(CheckedCalls& calls) {
  calls.load(calls.job().first_dataset());
  calls.call();
  Arrays held = calls.path().outputs();
  // A view of an argument changes with it, and rightly so.
  std::erase_if(held, [&](const Array& output) {
    return buffer_holding(calls.setup().problem, calls.path().working_buffers().views(),
                          output.data)
        .has_value();
  });
  Arrays before;
  for (const Array& output : held) {
    before.push_back(snapshot(calls.session().memory(), output, output.memory));
  }
  calls.load(calls.job().fresh_datasets().back());
  exception_from([&] { calls.call(); });  // The check on fresh input will judge that.
  for (std::size_t i = 0; i < held.size(); ++i) {
    if (same_contents({densely(held[i])}, {before[i]})) continue;
    throw CaseFailure(
        blamed_on(Cause::reused_output, {Verdict::wrong, held[i].name + " has other values now"}));
  }
}

void check_sample_on_fresh_input(CheckedCalls& calls) {
  for (const Dataset& fresh : calls.job().fresh_datasets()) {
    check_on(fresh, calls, [&] { calls.poisoned_sample(); });
  }
}

void check_on_fresh_input(CheckedCalls& calls) {
  calls.path().freeze_scratch(false);  // Other values may need more.
  // A graph must read the new contents too.
  if (calls.samples_from_graph()) return check_sample_on_fresh_input(calls);
  for (const Dataset& fresh : calls.job().fresh_datasets()) {
    check_on(fresh, calls, [&] { calls.call(); });
  }
}

}  // namespace warpgauge::bench
