#include "trial/stream_check.hpp"

#include <fmt/format.h>

#include "trial/later_failures.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::bench {
namespace {

/// What the variant's author should do about work on another stream.
std::string_view stream_advice(const CheckedCalls& calls) {
  if (!calls.path().options().default_stream) return calls.job().stream_advice();
  return "Queue all work on the default stream, or join it with an event";
}

/// Poison cannot be queued for outputs that the variant has yet to allocate, so it is the input
/// that comes late then.
const Dataset& late_dataset(const CheckedCalls& calls) {
  const std::vector<Dataset>& fresh = calls.job().fresh_datasets();
  return calls.returns_its_outputs() && !fresh.empty() ? fresh.back() : calls.job().first_dataset();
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
                  "of its own, so its time would mean nothing. {}. {}",
                  stream_advice(calls), wrong->what()),
      Cause::wrong_stream);
}

void require_nothing_left_running(CheckedCalls& calls, double head_start_seconds) {
  const double seconds = calls.path().seconds_left_running(head_start_seconds);
  if (seconds == 0) return;
  throw WrongResult(fmt::format("it works on another stream: the GPU went on for {} after its own "
                                "was done. {}",
                                core::format_seconds(seconds), stream_advice(calls)),
                    Cause::wrong_stream);
}

}  // namespace

void check_nothing_is_left_running(CheckedCalls& calls) { require_nothing_left_running(calls, 0); }

void check_order_on_stream(CheckedCalls& calls) {
  require_nothing_left_running(calls, calls.path().delay_seconds());
  const Dataset& data = late_dataset(calls);
  if (&data == &calls.job().first_dataset()) return check_order_on(data, calls);
  // An exception on this input is left to the check on fresh input, which may excuse it.
  exception_from([&] { check_order_on(data, calls); });
  calls.load(calls.job().first_dataset());
}

void check_order_again(CheckedCalls& calls) {
  calls.load(calls.job().first_dataset());  // A rival that has finished has left its fresh input.
  check_order_on_stream(calls);
}

}  // namespace warpgauge::bench
