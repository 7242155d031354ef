#include <algorithm>
#include <filesystem>

#include <boost/core/demangle.hpp>

#include "commands.hpp"
#include "printing.hpp"
#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/internal/atomic_file.hpp"

namespace warpgauge::tools {
namespace {

constexpr const char* starting_file = R"(// A variant of `{name}`: {about}.
// Fill in the kernel, and then `warpgauge try` this file.

#include <warpgauge/core/problems/{header}.hpp>
#include <warpgauge/workload.hpp>

using namespace warpgauge;

namespace {{

using Io = {type}::Io<Device>;
using Params = {type}::Params;

// With the default parameters, `io` holds these views (the header above describes them):
{buffers}__global__ void my_kernel([[maybe_unused]] Io io, [[maybe_unused]] Params params, std::int64_t items) {{
  const std::int64_t i = thread_item();
  if (i >= items) return;
  // Work on item i here.
}}

// All work goes on context.stream(), as launch() and clear() do. context.scratch<T>(n) gives memory.
void mine(Io io, const Params& params, Context<Device>& context) {{
  launch(my_kernel, thread_per_item(context.count()), context, io, params, context.count());
}}

const Variant<{type}> variant{{"mine", mine}};

}}  // namespace
)";

/// "Compact", from the type "warpgauge::Compact".
std::string problem_type(const WorkloadEntry& workload) {
  const std::string name = boost::core::demangle(workload.key.type.name());
  return name.substr(name.rfind(':') + 1);
}

std::string describe(const BufferSpec& buffer) {
  if (buffer.is_count) return "out: one element, the number written";
  if (buffer.role == Role::input) return "in";
  if (buffer.role == Role::in_out) return "in and out";
  if (buffer.shape.split == Split::appended) return "out: up to one element for each item";
  return buffer.shape.split == Split::summed ? "out: clear it before adding to it" : "out";
}

}  // namespace

int new_command(const Invocation& call) {
  std::string output;
  Options options(
      "new WORKLOAD --output FILE",
      "Writes a starting file for your own variant of a built-in workload. It compiles, "
      "and\nfails validation until you fill it in.",
      "new compact --output my_compact.cu");
  options.text("output", "FILE", "the file to write, which must not exist", output);
  if (!options.parse(call.arguments)) return exit_status::ok;
  Registry builtins;
  bench::add_builtins(builtins);
  const WorkloadEntry& workload = builtins.workload(options.operands(1, 1).front());
  if (output.empty()) throw UsageError("new needs --output FILE");
  if (std::filesystem::is_regular_file(output)) {
    throw UsageError(output + " exists already; remove it or choose another name");
  }

  std::string header = workload.name;
  std::ranges::replace(header, '-', '_');
  std::string buffers;
  const auto problem = workload.make({}, {});
  for (const BufferSpec& buffer : problem->buffers) {
    buffers += fmt::format("//   {:14} {}\n", buffer.name, describe(buffer));
  }
  write_atomically(
      output, fmt::format(fmt::runtime(starting_file), fmt::arg("name", workload.name),
                          fmt::arg("about", workload.about), fmt::arg("header", header),
                          fmt::arg("type", problem_type(workload)), fmt::arg("buffers", buffers)));
  print_to(stdout, "Wrote {}. Fill in its kernel, then: warpgauge try {}\n", output, output);
  return exit_status::ok;
}

}  // namespace warpgauge::tools
