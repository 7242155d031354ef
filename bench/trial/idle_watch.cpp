#include "trial/idle_watch.hpp"

#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::bench {
namespace {

// The least of several calls is judged, because a busy host or another process can stretch any one.
constexpr int idle_retries = 10;

// Even an idle GPU takes some time to wait for. Work was left running if it took this many times
// that.
constexpr double idle_factor = 10;

// After a long call, the host may take tens of microseconds to find that the GPU is idle. This
// share of the call's time is allowed for that, and is within the precision of its median.
constexpr double share_of_call = 0.005;

}  // namespace

void IdleWatch::note(const Sample& sample) {
  if (sample.drain_seconds < least_.drain_seconds) least_ = sample;
}

void IdleWatch::check(double idle_drain_seconds, const std::function<Sample()>& call,
                      std::string_view advice) {
  const auto allowed = [&] {
    return idle_factor * idle_drain_seconds + share_of_call * least_.seconds;
  };
  for (int tries = 0; least_.drain_seconds > allowed(); ++tries) {
    if (tries == idle_retries) {
      throw WrongResult(fmt::format("it works on another stream: its own stream was done after {}, "
                                    "but the GPU went on for {} more. {}",
                                    core::format_seconds(least_.seconds),
                                    core::format_seconds(least_.drain_seconds), advice),
                        Cause::wrong_stream);
    }
    note(call());
  }
}

}  // namespace warpgauge::bench
