#include "fronts/array_verification.hpp"

#include <algorithm>
#include <deque>
#include <exception>

#include "fronts/array_search.hpp"
#include "problem/case_failure.hpp"
#include "warpgauge/internal/nearest.hpp"

namespace warpgauge::bench {
namespace {

void require_sound(const ArrayVerification& verification) {
  std::vector<std::string> named = verification.stress.value_or(std::vector<std::string>{});
  std::ranges::copy(verification.skip, std::back_inserter(named));
  const std::vector<std::string> known = array_stresses();
  for (const std::string& name : named) {
    if (std::ranges::count(known, name) == 0) throw unknown_name("stress", name, known);
  }
  if (!(verification.domain.low < verification.domain.high)) {
    throw UsageError("the domain's low end must be below its high end");
  }
  if (!(verification.budget_seconds >= 0)) throw UsageError("the budget must not be negative");
}

}  // namespace

core::Results verify_arrays(const ArrayComparison& comparison,
                            const ArrayVerification& verification, Framework* framework) {
  require_sound(verification);
  // These only name the variants and the cases, and run nothing.
  std::vector<ArrayContest> contests;
  contests.reserve(verification.sources.size());
  for (const ArraySource& source : verification.sources) {
    contests.push_back(source.given.contest(source.given.example, Pass::forward));
  }
  Session session(
      {.mode = Mode::verify,
       .wants_gpu = std::ranges::any_of(contests, &ArrayTask::is_on_gpu, &ArrayContest::task),
       .device = comparison.device,
       .measures_ceilings = false});
  core::Results results = started_results(session, comparison);
  results.preset = core::verify_preset;

  std::deque<Variations> all;
  std::deque<VariantSearch> searches;
  std::vector<std::exception_ptr> troubles;
  for (const ArrayContest& contest : contests) {
    const ArraySource& source = verification.sources[all.size()];
    Variations& variations = all.emplace_back(session, framework, comparison, verification, source);
    const auto id_of = [&](const ArrayVariant& variant) {
      const core::PathKind& path = contest.task.is_on_gpu() ? core::device_path : core::cpu_path;
      return core::CaseId{comparison.name,         variant.name, std::string(path.name),
                          params_of(contest.task), {},           source.name};
    };
    if (lasting_fault(session)) {
      for (const ArrayVariant& variant : contest.variants)
        results.skipped.push_back({id_of(variant), gpu_is_lost});
      continue;
    }
    try {
      const std::unique_ptr<OpenVariation> example = variations.open_example();
      for (const ArrayVariant& variant : contest.variants) {
        searches.emplace_back(variations, comparison, verification, variant, results)
            .check_example(*example);
      }
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& trouble) {
      troubles.push_back(std::current_exception());
      for (const ArrayVariant& variant : contest.variants)
        results.failures.push_back(unchecked(id_of(variant), trouble));
    }
  }
  if (troubles.size() == contests.size()) std::rethrow_exception(troubles.front());

  for (VariantSearch& search : searches) search.guarded(&VariantSearch::vary);
  for (VariantSearch& search : searches) search.guarded(&VariantSearch::vary_dangerously);
  results.machines = {session.inventory().machine};
  return results;
}

}  // namespace warpgauge::bench
