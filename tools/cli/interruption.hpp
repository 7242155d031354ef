#pragma once

#include "warpgauge/bench/job.hpp"

namespace warpgauge::tools {

using bench::Interrupted;

/// From now on Ctrl-C, SIGTERM and SIGHUP only leave a note, so that results can be saved. A second
/// one ends the process at once.
void defer_interruptions();

void throw_if_interrupted();

}  // namespace warpgauge::tools
