#include "runner/causes.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "cases/job_holder.hpp"
#include "cases/stressed_case.hpp"
#include "planning/sizes.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {
namespace {

constexpr const char* comes_and_goes =
    "right on some calls and wrong on others: it has a race, or keeps state between calls. "
    "racecheck, in `--stress races`, may name the line";

/// The failed case without one of its conditions, and what it means if that passes.
struct Control {
  Job job;
  Case chosen;
  std::string cause;
};

bool mentions(const CaseResult& failing, std::string_view words) {
  return failing.outcome.message.find(words) != std::string::npos;
}

std::string cause_of_size(const CaseResult& failing) {
  if (mentions(failing, "invalid configuration") || mentions(failing, "invalid argument")) {
    return "right at small sizes, but at this one it cannot launch: a grid's y and z end at 65,535 "
           "blocks, a block at 1,024 threads, and a cooperative launch at what the GPU holds. Put "
           "the long dimension in x, or loop over it";
  }
  if (failing.outcome.verdict == Verdict::timeout || mentions(failing, "launch failure")) {
    return "right at small sizes, but at this one it traps or does not end: blocks may be waiting "
           "for others that cannot start, since the GPU is full. Launch at most resident_blocks(), "
           "and loop over the items. If it is only slow, state its .most_items";
  }
  if (failing.job.stress == Stress::huge) {
    return "right at small sizes and wrong past 2^31 elements: an index or a product of sizes "
           "overflows 32 bits. Widen it to 64 bits before the multiplication, or state the "
           "variant's .most_items";
  }
  return "right at small sizes and wrong when one dimension is long: a grid that is cut short, a "
         "buffer of fixed size or a narrow index leaves items out, or a long sum loses precision. "
         "Loop over the items, or state the variant's .most_items";
}

std::string cause_of_stress(const CaseResult& failing) {
  switch (failing.job.stress) {
    case Stress::stray:
      return fmt::format(
          "right with memory beyond its buffers and wrong with an unmapped page there: it reads {} "
          "a buffer. Bound every load, in a partial tile, a halo and the last vector too",
          edge_of(failing.job) == Edge::end ? "past the end of" : "before the start of");
    case Stress::ties:
      return "right on distinct values and wrong when many are equal: it breaks ties in another "
             "way than the reference, or by chance. Compare the indices where values are equal";
    case Stress::magnitude:
      return "right on ordinary inputs, but a NaN or an infinity on inputs far from zero: a step "
             "overflows, underflows or cancels. Subtract the maximum before exp, and the mean "
             "before squaring, or state the workload's domain";
    default:
      return cause_of_size(failing);
  }
}

Control without_stress(const Registry& registry, const CaseResult& failing) {
  Control control{failing.job, failing.chosen, cause_of_stress(failing)};
  control.job.stress = Stress::none;
  // A buffer that ends at a page starts off its boundary, and the control must share that.
  if (edge_of(failing.job) == Edge::end) control.job.offset = 1;
  if (is_large(failing.job.stress)) {
    const WorkloadEntry& workload = registry.workload(failing.job.experiment);
    const auto large = workload.make(failing.job.given, {});
    const auto fits_any_gpu = [](const Problem& small) { return total_bytes(small) <= 32 << 10; };
    control.job.given = texts_of(*smaller_relative(workload, *large, fits_any_gpu));
  }
  return control;
}

std::vector<Control> controls_for(const Registry& registry, const CaseResult& failing) {
  std::vector<Control> controls;
  const auto add = [&](const char* cause) -> Control& {
    return controls.emplace_back(Control{failing.job, failing.chosen, cause});
  };
  const Stress stress = failing.job.stress;
  if (failing.chosen.id.path == core::device_path.name && !is_large(stress)) {
    add("right with clean shared memory and wrong with dirty: it reads shared memory that it never "
        "wrote. Initialise every slot that is read, or read only those that were written")
        .chosen.dirty_shared_memory = false;
    add("right with clean registers and local memory and wrong with dirty: it reads a variable or "
        "a local array that it never set. Give each a starting value")
        .chosen.dirty_variables = false;
  }
  if (failing.job.offset != 0) {
    add("right with buffers on 16-byte boundaries and wrong without: it assumes an alignment that "
        "a part of an array does not have. Test the address before a vector load or store, and "
        "fall back on single elements")
        .job.offset = 0;
  }
  if (stress != Stress::none && stress != Stress::unset && !starts_plainly(stress)) {
    controls.push_back(without_stress(registry, failing));
  }
  return controls;
}

}  // namespace

std::string find_cause(const Registry& registry, const RunCase& run, const CaseResult& failing) {
  const Stress stress = failing.job.stress;
  if (mentions(failing, before_evidence)) return {};  // The case has named its own cause.
  // A hang costs a whole time-out each time that it is repeated.
  if (failing.outcome.verdict == Verdict::timeout && !is_large(stress)) return {};
  if (failing.chosen.kind != core::Kind::workload) return {};

  // A frequent race fails every control too, but not in the same way twice.
  if (stress == Stress::races &&
      run(failing.job, failing.chosen).message != failing.outcome.message) {
    return std::string(comes_and_goes) + before_evidence;
  }

  const auto passes = [&](const Job& job, const Case& chosen) {
    return run(job, chosen).verdict == Verdict::passed;
  };
  for (const Control& control : controls_for(registry, failing)) {
    // A race may let any one call pass, so a control must pass often, and the case fail again.
    constexpr int passes_needed = 4;
    int passed = 0;
    while (passed < passes_needed && passes(control.job, control.chosen)) ++passed;
    if (passed == 0) continue;
    const bool is_steady =
        passed == passes_needed && (is_large(stress) || !passes(failing.job, failing.chosen));
    return (is_steady ? control.cause : comes_and_goes) + before_evidence;
  }
  return {};
}

}  // namespace warpgauge::bench
