#include "trial/overhang.hpp"

#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "warpgauge/core/units.hpp"

namespace warpgauge::bench {
namespace {

// The least of several calls is judged, because a busy host or another process can stretch any one.
constexpr int overhang_retries = 10;

// Even an idle GPU takes some time to wait for. Work was left running if it took this many times
// that.
constexpr double overhang_factor = 10;

}  // namespace

void OverhangWatch::note(const Sample& sample) {
  if (sample.overhang_seconds < least_.overhang_seconds) least_ = sample;
}

void OverhangWatch::check(double idle_drain_seconds, const std::function<Sample()>& call,
                          std::string_view stream) {
  const double allowed = overhang_factor * idle_drain_seconds;
  for (int tries = 0; least_.overhang_seconds > allowed; ++tries) {
    if (tries == overhang_retries) {
      throw WrongResult(fmt::format("it works on another stream: its own stream was done after {}, "
                                    "but the GPU went on for "
                                    "{} more. Queue all work on {}, or join it with an event",
                                    core::format_seconds(least_.seconds),
                                    core::format_seconds(least_.overhang_seconds), stream),
                        Cause::wrong_stream);
    }
    note(call());
  }
}

}  // namespace warpgauge::bench
