// The checks of a variant, whichever front it came from. The list is at the end.

#include "trial/checks.hpp"

#include "gpu/probes.hpp"
#include "problem/cause.hpp"
#include "trial/batch_checks.hpp"
#include "trial/checked_calls.hpp"
#include "trial/fresh_check.hpp"
#include "trial/stream_check.hpp"

namespace warpgauge::bench {
namespace {

Mode mode_of(const CheckedCalls& calls) { return calls.session().settings().mode; }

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

/// `compute` and `profile` want one right call, and no more.
bool is_thorough(const CheckedCalls& calls) {
  return mode_of(calls) == Mode::time ||
         (mode_of(calls) == Mode::verify && !calls.job().is_brief());
}

bool can_watch_gpu(const CheckedCalls& calls) {
  return is_thorough(calls) && calls.setup().kind.on_gpu && !calls.session().instrumented();
}

bool can_watch_stream(const CheckedCalls& calls) {
  return can_disturb_gpu(calls.setup()) && !calls.session().memory().exact() &&
         !calls.job().is_brief();
}

/// Samples are later calls too, and so is the check of the order on the first input. But neither
/// has poison in outputs that the variant allocates.
bool needs_second_call(const CheckedCalls& calls) {
  return calls.returns_its_outputs() ||
         (mode_of(calls) == Mode::verify && !can_watch_stream(calls));
}

/// Otherwise the check after the samples is enough. A capture would hide the cause from it.
bool needs_order_first(const CheckedCalls& calls) {
  const bool may_capture = calls.samples_from_graph() || calls.setup().launch == Launch::automatic;
  return can_watch_stream(calls) &&
         (mode_of(calls) == Mode::verify || calls.returns_its_outputs() || may_capture);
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

/// A function that is only timed may well keep its output, as one that replays a graph does.
bool must_give_up_outputs(const CheckedCalls& calls) {
  return calls.returns_its_outputs() && mode_of(calls) == Mode::verify &&
         calls.job().stress() == Stress::none && !calls.job().fresh_datasets().empty();
}

bool wants_kernels(const CheckedCalls& calls) {
  return mode_of(calls) == Mode::time && calls.session().settings().lists_kernels &&
         can_disturb_gpu(calls.setup());
}

bool has_taken_graph(const CheckedCalls& calls) { return calls.has_taken_graph(); }
bool has_earlier_call(const CheckedCalls& calls) { return calls.earlier_call() != nullptr; }
bool always(const CheckedCalls& /*calls*/) { return true; }
bool races(const CheckedCalls& calls) { return calls.job().stress() == Stress::races; }
bool computes(const CheckedCalls& calls) { return mode_of(calls) == Mode::compute; }

void check_one_sample(CheckedCalls& calls) { calls.sample(true); }
void list_kernels(CheckedCalls& calls) { calls.list_kernels(); }
void deliver_outputs(CheckedCalls& calls) { calls.job().deliver(calls.job().inspector().latest()); }

constexpr auto all_checks = std::to_array<Check>({
    {Moment::first_call, always, check_first_call},
    {Moment::before_samples, needs_second_call, check_second_call},
    {Moment::before_samples, can_watch_gpu, check_nothing_is_left_running},
    {Moment::before_samples, needs_order_first, check_order_on_stream},
    {Moment::samples_prepared, has_taken_graph, check_replays},
    {Moment::after_samples, needs_order_again, check_order_again},
    {Moment::after_samples, wants_kernels, list_kernels},
    {Moment::after_samples, needs_a_sample, check_one_sample},
    {Moment::after_samples, has_earlier_call, check_earlier_call},
    {Moment::after_samples, races, check_beside_competitor},
    {Moment::after_samples, must_give_up_outputs, check_earlier_outputs},
    {Moment::after_samples, always, check_on_fresh_input},
    {Moment::after_samples, computes, deliver_outputs},
});

/// Under these stresses the first calls are plain, so they are the control for the later ones.
Cause condition_behind(const Check& check, Stress stress) {
  if (stress == Stress::races && check.moment != Moment::first_call) return Cause::race;
  const bool is_replayed = stress == Stress::graph && check.moment == Moment::after_samples;
  return is_replayed ? Cause::wrong_in_graph : Cause::none;
}

void run_blaming(Cause condition, const Check& check, CheckedCalls& calls) try {
  check.run(calls);
} catch (const Uncapturable& refusal) {
  throw CaseFailure(blamed_on(Cause::not_capturable, {Verdict::wrong, refusal.how},
                              !calls.returns_its_outputs()));
} catch (...) {
  const Outcome outcome = current_failure({}).outcome();
  if (!outcome.failed()) throw;
  throw CaseFailure(blamed_on(condition, outcome, !calls.returns_its_outputs()));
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

}  // namespace warpgauge::bench
