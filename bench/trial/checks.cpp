// The checks of a variant, whichever front it came from. The list is at the end.

#include "trial/checks.hpp"

#include <fmt/format.h>

#include "gpu/probes.hpp"
#include "problem/cause.hpp"
#include "problem/fresh_input.hpp"
#include "trial/checked_calls.hpp"

namespace warpgauge::bench {
namespace {

Mode mode_of(const CheckedCalls& calls) { return calls.session().settings().mode; }

bool returns_its_outputs(const CheckedCalls& calls) { return calls.setup().framework != nullptr; }

bool samples_from_graph(const CheckedCalls& calls) {
  return calls.setup().replays || calls.setup().launch == Launch::graph;
}

/// Whether only the outputs' values are at fault, and no memory was damaged.
bool is_about_outputs(const CaseFailure& wrong) {
  return wrong.cause != Cause::out_of_bounds && wrong.cause != Cause::changed_input;
}

WrongResult on_fresh_input(const CaseFailure& failure, std::string_view remark = {}) {
  return WrongResult(
      fmt::format("right on one input, but not on fresh input in the same buffers{}: {}", remark,
                  failure.what()),
      failure.cause);
}

void check_first_call(CheckedCalls& calls) {
  calls.load(calls.job().first_dataset());
  calls.call();
  if (const auto wrong = calls.mistake()) throw WrongResult(*wrong);
  calls.path().freeze_scratch(true);
}

void check_second_call(CheckedCalls& calls) {
  calls.call();
  calls.require_right_again();
}

/// Poison cannot be queued for outputs that the variant has yet to allocate, so it is the input
/// that comes late then.
const Dataset& late_dataset(const CheckedCalls& calls) {
  const std::vector<Dataset>& fresh = calls.job().fresh_datasets();
  return returns_its_outputs(calls) && !fresh.empty() ? fresh.back() : calls.job().first_dataset();
}

void check_order_on(const Dataset& data, CheckedCalls& calls) {
  const Dataset& first = calls.job().first_dataset();
  const auto wrong = calls.mistake_between_neighbours(data);
  if (!wrong) return;
  if (!is_about_outputs(*wrong))
    throw &data == &first ? on_later_call(*wrong) : on_fresh_input(*wrong);

  calls.call();
  if (calls.mistake()) {
    if (&data == &first) throw on_later_call(*wrong);
    return;  // The check on fresh input will judge this.
  }
  // A race may spoil any one call, so the pattern must repeat. The call before that takes the
  // right answer out of any memory that the variant reuses.
  calls.load(first);
  calls.call();
  if (!calls.mistake_between_neighbours(data)) throw on_later_call(*wrong);
  throw WrongResult(
      fmt::format("it works on another stream, ahead of what was queued before it or past the end "
                  "of its own, so its time would mean nothing. Queue all work on {}, or join it "
                  "with an event. {}",
                  stream_words(calls.setup()), wrong->what()),
      Cause::wrong_stream);
}

/// Runs `work`, and returns what the variant threw, if it threw anything of its own.
std::optional<CaseFailure> exception_from(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (...) {
    CaseFailure failure = current_failure({});
    if (failure.cause != Cause::exception) throw;
    return failure;
  }
}

void check_order_on_stream(CheckedCalls& calls) {
  const Dataset& data = late_dataset(calls);
  if (&data == &calls.job().first_dataset()) return check_order_on(data, calls);
  // An exception on this input is left to the check on fresh input, which may excuse it.
  exception_from([&] { check_order_on(data, calls); });
  calls.load(calls.job().first_dataset());
}

/// A variant may change its ways after some calls, as one that builds a graph of its own does.
void check_order_again(CheckedCalls& calls) {
  calls.load(calls.job().first_dataset());  // A rival that has finished has left its fresh input.
  if (returns_its_outputs(calls)) calls.call();
  check_order_on_stream(calls);
}

void check_beside_competitor(CheckedCalls& calls) {
  constexpr int most_calls = 300;
  constexpr double most_seconds = 0.5;
  constexpr double competitor_seconds = 300e-6;  // The timer's delay takes a third of this.
  constexpr int word_bits = 20;
  Session& session = calls.session();
  const auto memory = session.memory().allocate(Memory::device, sizeof(unsigned) << word_bits);
  const Stream side;
  const Stopwatch watch;
  for (int number = 0; number < most_calls && watch.seconds() < most_seconds; ++number) {
    calls.poison();
    queue_competitor(competitor_seconds, reinterpret_cast<unsigned*>(memory.get()),
                     1U << (number % (word_bits + 1)), session.gpu(), side.get());
    calls.sample(false);
    if (const auto wrong = calls.mistake()) throw WrongResult(*wrong);
  }
}

/// What the variant throws on this input, or else what is wrong with its outputs.
std::optional<CaseFailure> failure_on(const Dataset& data, CheckedCalls& calls) {
  calls.load(data);
  // A graph must read the new contents too.
  const auto call = [&] { samples_from_graph(calls) ? calls.poisoned_sample() : calls.call(); };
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

void check_on_fresh_input(CheckedCalls& calls) {
  calls.path().freeze_scratch(false);  // Other values may need more.
  for (const Dataset& fresh : calls.job().fresh_datasets()) check_on(fresh, calls);
}

/// `compute` and `profile` want one right call, and no more.
bool is_thorough(const CheckedCalls& calls) {
  return mode_of(calls) == Mode::time || mode_of(calls) == Mode::verify;
}

bool can_watch_gpu(const CheckedCalls& calls) {
  return is_thorough(calls) && calls.setup().kind.on_gpu && !calls.session().instrumented();
}

bool can_watch_stream(const CheckedCalls& calls) {
  return can_disturb_gpu(calls.setup()) && !calls.session().memory().exact();
}

/// Samples are later calls too, and so is the check of the order on the first input. But neither
/// has poison in outputs that the variant allocates.
bool needs_second_call(const CheckedCalls& calls) {
  return returns_its_outputs(calls) || (mode_of(calls) == Mode::verify && !can_watch_stream(calls));
}

/// Otherwise the check after the samples is enough. A capture would hide the cause from it.
bool needs_order_first(const CheckedCalls& calls) {
  return can_watch_stream(calls) && (mode_of(calls) == Mode::verify || returns_its_outputs(calls) ||
                                     samples_from_graph(calls));
}

bool needs_order_again(const CheckedCalls& calls) {
  return can_watch_stream(calls) && calls.has_been_sampled();
}

/// A profiler's user wants one sample, and a batch or a replay is checked even if it is not timed.
bool needs_a_sample(const CheckedCalls& calls) {
  const bool differs_from_call = calls.setup().replays || calls.setup().launch != Launch::single;
  return !calls.has_been_sampled() &&
         (mode_of(calls) == Mode::profile || (is_thorough(calls) && differs_from_call));
}

struct Check {
  Moment moment;
  bool (*applies)(const CheckedCalls&);
  void (*run)(CheckedCalls&);
};

bool always(const CheckedCalls& /*calls*/) { return true; }
bool races(const CheckedCalls& calls) { return calls.job().stress() == Stress::races; }
bool computes(const CheckedCalls& calls) { return mode_of(calls) == Mode::compute; }

void check_nothing_runs_on(CheckedCalls& calls) { calls.require_idle_gpu_after_calls(); }
void check_one_sample(CheckedCalls& calls) { calls.sample(true); }
void deliver_outputs(CheckedCalls& calls) { calls.job().deliver(calls.job().inspector().latest()); }

constexpr auto all_checks = std::to_array<Check>({
    {Moment::before_samples, always, check_first_call},
    {Moment::before_samples, needs_second_call, check_second_call},
    {Moment::before_samples, can_watch_gpu, check_nothing_runs_on},
    {Moment::before_samples, needs_order_first, check_order_on_stream},
    {Moment::after_samples, needs_order_again, check_order_again},
    {Moment::after_samples, needs_a_sample, check_one_sample},
    {Moment::after_samples, races, check_beside_competitor},
    {Moment::after_samples, always, check_on_fresh_input},
    {Moment::after_samples, computes, deliver_outputs},
});

/// Under these stresses the first calls are plain, so they are the control for the later ones.
Cause condition_behind(const Check& check, Stress stress) {
  if (stress == Stress::races && check.run != check_first_call) return Cause::race;
  const bool is_replayed = stress == Stress::graph && check.moment == Moment::after_samples;
  return is_replayed ? Cause::wrong_in_graph : Cause::none;
}

void run_blaming(Cause condition, const Check& check, CheckedCalls& calls) try {
  check.run(calls);
} catch (const Uncapturable& refusal) {
  throw CaseFailure(blamed_on(Cause::not_capturable, {Verdict::wrong, refusal.how}));
} catch (...) {
  const Outcome outcome = current_failure({}).outcome();
  if (!outcome.failed()) throw;
  throw CaseFailure(blamed_on(condition, outcome));
}

}  // namespace

void run_checks(Moment moment, CheckedCalls& calls) {
  for (const Check& check : all_checks) {
    if (check.moment != moment || !check.applies(calls)) continue;
    const Cause condition = condition_behind(check, calls.job().stress());
    condition == Cause::none ? check.run(calls) : run_blaming(condition, check, calls);
  }
}

bool can_disturb_gpu(const PathSetup& setup) {
  return setup.kind.is_resident() && !setup.session.instrumented() &&
         setup.session.settings().mode != Mode::compute;
}

std::string_view stream_words(const PathSetup& setup) {
  return setup.framework != nullptr ? "the current stream" : "context.stream()";
}

WrongResult on_later_call(const WrongResult& wrong, bool is_from_graph) {
  const char* how = is_from_graph ? " from a CUDA graph, which leaves out host code" : "";
  return WrongResult(
      fmt::format("right on its first call, but not on a later one{}: {}", how, wrong.what()),
      is_about_outputs(wrong) ? Cause::later_call : wrong.cause);
}

}  // namespace warpgauge::bench
