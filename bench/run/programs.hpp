#pragma once

#include <filesystem>

#include "warpgauge/run.hpp"

namespace warpgauge::bench {

/// Two runs whose samples were taken in turns, for `reports::compare_paired`.
struct PairedRuns {
  core::Results old_run;
  core::Results new_run;
};

/// Runs the selected cases of two built programs in turns on one GPU, and validates them as ever.
/// With no path named, it takes `device`, or with no GPU, `cpu`. Each case is replayed from a graph
/// if it can be, or else launched back to back, so that the events' own cost hides no change. Each
/// of `options.settings.repetitions` starts both programs anew.
PairedRuns run_programs(const std::filesystem::path& old_program,
                        const std::filesystem::path& new_program, const Selection& selection,
                        const RunOptions& options);

}  // namespace warpgauge::bench
