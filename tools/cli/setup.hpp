#pragma once

#include <memory>

#include "commands.hpp"
#include "isolation/process.hpp"
#include "warpgauge/run.hpp"

namespace warpgauge::tools {

/// What every command that runs cases takes from its options.
struct Setup {
  explicit Setup(const Invocation& call);

  bench::Selection selection;
  RunOptions options;
  std::shared_ptr<bench::TemporaryFolder> piped_input;
};

/// `--param`, `--input` and `--seed`, which the options below include.
void add_input_options(Options& options, bench::Selection& selection);
void add_selection_options(Options& options, Setup& setup);

/// A pipe can be read only once, so its contents become a file that the selection then names.
void hold_piped_input(Setup& setup);

/// What `verify` does once its options are read. `junit` names a file, or is empty. `failures`
/// gets those that it found.
int verify_suite(Setup setup, const std::string& junit, std::vector<core::Failure>& failures);

/// For `compute` and `profile`: runs the one case, says why if it does not pass, and returns the
/// exit status.
int run_selected_case(Setup& setup);

}  // namespace warpgauge::tools
