#pragma once

#include <string>

#include "isolation/process.hpp"
#include "warpgauge/bench/job.hpp"

// A case as the command line spells it.

namespace warpgauge::bench {

/// The workload and options that select exactly this case on a command line.
Command case_arguments(const Job& job, const Case& chosen, const Settings& settings);

/// A shell command that runs this case alone.
std::string reproduce_command(const std::string& program, const CaseResult& result,
                              const Settings& settings);

}  // namespace warpgauge::bench
