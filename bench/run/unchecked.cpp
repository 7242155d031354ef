#include "run/unchecked.hpp"

#include <set>
#include <tuple>

#include "warpgauge/core/error.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::bench {

VariantSide code_of(const core::CaseId& id) {
  return {id.workload, id.variant, core::path_named(id.path).on_gpu};
}

void require_named_variants(const Plan& plan, const Selection& selection) {
  std::set<std::string> planned;
  for (const Job& job : plan) {
    for (const Case& each : job.cases) planned.insert(each.id.variant);
  }
  for (const std::string& variant : selection.variants) {
    if (planned.contains(variant)) continue;
    throw UsageError("the variant " + variant +
                     " cannot be verified: it has no case on the selected workloads and paths");
  }
}

void fail_unchecked_variants(core::Results& results) {
  std::set<VariantSide> judged;
  for (const core::Row& row : results.rows) {
    if (row.items > 0 || row.kind != core::Kind::workload) judged.insert(code_of(row.id));
  }
  for (const core::Failure& failure : results.failures) judged.insert(code_of(failure.id));
  for (const core::Skip& skip : results.skipped) {
    // A stress that does not apply to a variant is no fault of the variant's.
    if (core::find(skip.id.conditions, "stress") != nullptr) continue;
    if (!judged.insert(code_of(skip.id)).second) continue;
    results.failures.push_back(
        {.id = {skip.id.workload, skip.id.variant, skip.id.path},
         .status = "unchecked",
         .message = "no case with any items ran, so nothing was checked. --param names a size that "
                    "it takes. The first was skipped with: " +
                    skip.reason});
  }
}

}  // namespace warpgauge::bench
