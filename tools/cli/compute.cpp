#include "printing.hpp"
#include "setup.hpp"
#include "targets.hpp"

namespace warpgauge::tools {

int compute_command(const Invocation& call) {
  Setup setup(call);
  setup.options.settings.mode = bench::Mode::compute;
  Options options("compute WORKLOAD --output FILE [OPTIONS]",
                  "Writes one answer, after validating it. The default is `tuned` on `device`;\n"
                  "--variant reference gives the reference's own answer.",
                  "compute compact --input points.csv --param threshold=0.6 --output kept.csv");
  options.text(
      "output", "FILE",
      "CSV, or .npy if the name ends so; FOLDER/ takes NAME.npy for each output; - prints it",
      setup.options.settings.output, "/dev/stdout");
  add_selection_options(options, setup);
  if (!options.parse(call.arguments)) return exit_status::ok;
  setup.selection.workloads = options.operands(1, 1);
  const std::string& output = setup.options.settings.output;
  if (output.empty()) throw UsageError("compute needs --output FILE");
  const std::string& input = setup.selection.input;
  std::error_code ignored;
  if (!output.ends_with('/')) {
    formats::require_table_name(output);
    require_safe_targets({output}, {input});
  } else if (std::filesystem::equivalent(output, input, ignored)) {
    throw UsageError("cannot write " + output + ": that could overwrite the input");
  } else if (std::filesystem::is_regular_file(std::filesystem::path(output).parent_path())) {
    throw UsageError("cannot write " + output + ": it is a file, not a folder");
  }

  const int status = run_selected_case(setup);
  if (status == exit_status::ok) print_to(stderr, "Validated the answer, and wrote {}\n", output);
  return status;
}

}  // namespace warpgauge::tools
