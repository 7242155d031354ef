#include "fronts/array_search.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpu/stopwatch.hpp"
#include "problem/case_failure.hpp"
#include "problem/cause.hpp"

namespace warpgauge::bench {

std::vector<std::string> array_stresses() {
  std::vector<std::string> names{"gradients", "stream", "graph", "races", "shapes", "thin", "huge"};
  for (const ArrayChange& change : all_changes()) {
    if (std::ranges::count(names, change.stress) == 0) names.emplace_back(change.stress);
  }
  return names;
}

VariantSearch::VariantSearch(Variations& variations, const ArrayComparison& comparison,
                             const ArrayVerification& verification, ArrayVariant variant,
                             core::Results& results)
    : variations_(variations),
      comparison_(comparison),
      verification_(verification),
      variant_(std::move(variant)),
      results_(results),
      attempts_(variations, comparison, variant_.name, verification.stress.has_value()),
      pass_(variations.source().pass) {}

void VariantSearch::check_example(OpenVariation& example) {
  const Attempt first = attempts_.on_example(example);
  record(first);
  is_over_ = first.outcome.verdict != Verdict::passed;
}

/// Variations that keep the shape come first, since they compile nothing new.
void VariantSearch::vary() {
  choose_base();
  vary_gradients();
  vary_arrays(false);
  if (may_run("magnitude") && variations_.choices_for(change_named("large")).empty()) {
    record_skip("magnitude",
                "no array holds fractions without a structure, so none got other values");
  }
  vary_state();
  if (may_run("shapes")) {
    for (const SizeGroup& size : variations_.free_sizes()) vary_size(size);
    if (const auto& refused = variations_.refused_sizes(); !refused.empty() && !is_over_) {
      record_skip("shapes", fmt::format("no other extent was tried for {}, since the reference, "
                                        "the values or `fixed` rule it out",
                                        fmt::join(refused, ", ")));
    }
  }
  if (!may_run("thin")) return;
  for (const SizeGroup& size : variations_.free_sizes()) lengthen(size);
}

void VariantSearch::vary_dangerously() {
  vary_arrays(true);
  misalign_ragged_rows();
  if (variations_.is_on_gpu() && may_run("huge")) go_past_32_bits();
  for (const std::string& stress : verification_.stress.value_or(std::vector<std::string>{})) {
    if (!is_over_ && !recorded_.contains(stress))
      record_skip(stress, "these arguments have no such variation");
  }
}

void VariantSearch::guarded(void (VariantSearch::*steps)()) try {
  (this->*steps)();
} catch (const Interrupted&) {
  throw;
} catch (const std::exception& trouble) {
  if (!std::exchange(is_over_, true))
    results_.failures.push_back(unchecked(attempts_.id_for({}), trouble));
}

void VariantSearch::choose_base() {
  if (!may_run("shapes") || variations_.is_small({})) return;
  const Sizes small = variations_.made_small({});
  if (!small.empty() && passes(at_sizes({"shapes", Cause::other_size, small}))) base_ = small;
}

void VariantSearch::vary_gradients() {
  const auto with = [&](std::string_view stress, Cause cause, Pass pass) {
    return passes(
        {.stress = stress, .cause = cause, .sizes = base_, .pass = pass, .varied = Varied::pass});
  };
  if (pass_ == Pass::forward && variations_.source().has_gradients &&
      with("gradients", Cause::wrong_gradient, Pass::backward)) {
    pass_ = Pass::backward;
  }
  if (pass_ == Pass::backward) with("layouts", Cause::strides, Pass::backward_with_gaps);
}

void VariantSearch::vary_arrays(bool may_fault) {
  for (const ArrayChange& change : all_changes()) {
    // Compiled code takes a pointer and no strides.
    const bool applies = change.stress != "layouts" || variations_.framework() != nullptr;
    if (change.may_fault != may_fault || !applies || is_over_ || !wants(change.stress)) continue;
    for (const Positions& arrays : variations_.choices_for(change)) {
      if (passes(with_change(change, arrays))) passed_changes_[change.name] = arrays;
    }
  }
}

void VariantSearch::vary_state() {
  if (!variations_.is_on_gpu()) return;
  const auto with = [&](std::string_view stress, Cause cause) {
    passes({.stress = stress,
            .cause = cause,
            .sizes = base_,
            .pass = variations_.source().pass,
            .varied = Varied::state});
  };
  with("races", Cause::race);
  const auto on_own_stream = [&] {
    if (variations_.framework() != nullptr) with("stream", Cause::fixed_stream);
    // A capture needs a stream other than the default one.
    with("graph", Cause::wrong_in_graph);
  };
  if (variations_.framework() == nullptr) return on_own_stream();
  if (!may_run("stream") && !may_run("graph")) return;
  try {
    variations_.framework()->on_another_stream(on_own_stream);
  } catch (const Unsupported& reason) {
    record_skip("stream", reason.what());
  }
}

void VariantSearch::vary_size(const SizeGroup& size) {
  const std::int64_t usual = extent_in(base_, size);
  const auto at = [&](std::int64_t extent, std::initializer_list<std::string_view> changes) {
    if (extent == usual || extent == size.extent || (extent > size.extent && !size.may_grow))
      return;
    const Variation resized{"shapes", Cause::other_size, with_extent(base_, size, extent)};
    if (!passes(at_sizes(resized), size.name)) return;
    // Spare lanes hold zeros, which hardly show among values that lie around zero.
    for (const std::string_view change : changes) {
      if (passed_changes_.contains(change)) passes(at_sizes(resized, change), size.name);
    }
  };
  if (usual > 4) at(ragged_below(usual), {"positive", "negative"});
  // This one is for a variant that refuses odd sizes.
  if (usual % 16 == 0) at(usual / 4 * 3, {"positive"});
  at(usual + 3 - usual % 2, {});
  at(1, {});
}

void VariantSearch::lengthen(const SizeGroup& size) {
  constexpr std::int64_t growth = 16;
  constexpr double most_elements_before_growth = 1 << 23;
  // A grid's y and z end at 65,535 blocks.
  constexpr std::int64_t longest = 1 << 16;
  if (!size.may_grow || !may_run("thin")) return;
  const Sizes others = variations_.made_small(with_extent(base_, size, longest + 3), size.name);
  const auto leave_out = [&](std::int64_t length) {
    if (is_over_) return;
    record_skip("thin",
                fmt::format("a length of {} for the size {} could take too much time or memory",
                            length + 3, size.name));
  };
  for (std::int64_t length = longest / growth / growth; length <= longest; length *= growth) {
    if (length < 2 * extent_in(base_, size) || length + 3 == size.extent) continue;
    const Variation thin{"thin", Cause::long_dimension, with_extent(others, size, length + 3)};
    const double before = seconds_spent_;
    if (!variations_.is_small(thin.sizes)) return leave_out(length);
    if (!passes(at_sizes(thin), size.name)) return;

    // The work may grow with the square of the length, and a compiler's with a block that spans it.
    const bool is_watched = latest_largest_step_ > 0;
    const double foreseen = (seconds_spent_ - before) * growth * (is_watched ? 1 : growth);
    const bool may_go_on = latest_largest_step_ <= most_elements_before_growth &&
                           foreseen < verification_.budget_seconds;
    for (const std::string_view change : {"positive", "masked-runs"}) {
      if (passed_changes_.contains(change)) passes(at_sizes(thin, change), size.name);
    }
    if (!may_go_on && length < longest) return leave_out(length * growth);
  }
}

void VariantSearch::misalign_ragged_rows() {
  const Array& first = variations_.source().given.example.arrays.front();
  if (variations_.framework() == nullptr || rank_of(first) < 2 || !wants("shapes") ||
      !may_run("layouts"))
    return;
  for (const SizeGroup& size : variations_.free_sizes()) {
    if (size.name != std::to_string(first.axes.back().extent)) continue;
    Variation misaligned = with_change(change_named("misaligned"), {0});
    misaligned.sizes = with_extent(base_, size, ragged_below(extent_in(base_, size)));
    passes(misaligned, size.name);
  }
}

void VariantSearch::go_past_32_bits() {
  record(attempts_.past_32_bits(base_));
  Framework* const framework = variations_.framework();
  if (framework != nullptr && !lasting_fault(variations_.session())) framework->release_cache();
}

Variation VariantSearch::with_change(const ArrayChange& change, const Positions& arrays) const {
  return {change.stress, change.cause, base_,
          &change,       arrays,       change.keeps_gradients_unique ? pass_ : Pass::forward};
}

Variation VariantSearch::at_sizes(Variation variation, std::string_view change) const {
  variation.pass = pass_;
  if (change.empty()) return variation;
  Variation changed = with_change(change_named(change), passed_changes_.at(change));
  changed.stress = variation.stress;
  changed.sizes = variation.sizes;
  if (changed.cause != Cause::masked_values) changed.cause = variation.cause;
  return changed;
}

bool VariantSearch::wants(std::string_view stress) const {
  return std::ranges::count(verification_.skip, stress) == 0 &&
         (!verification_.stress || std::ranges::count(*verification_.stress, stress) > 0);
}

bool VariantSearch::may_run(std::string_view stress) {
  if (is_over_ || !wants(stress)) return false;
  if (lasting_fault(variations_.session())) {
    record_skip(stress, gpu_is_lost);
    is_over_ = true;
    return false;
  }
  if (seconds_spent_ < verification_.budget_seconds) return true;
  if (past_budget_.insert(stress).second)
    record_skip(stress, budget_is_spent(verification_.budget_seconds));
  return false;
}

bool VariantSearch::passes(const Variation& variation, const std::string& own_size) {
  if (!may_run(variation.stress)) return false;
  const Stopwatch watch;
  Attempt tried = attempts_.on(variation, base_);
  latest_largest_step_ = tried.largest_step;
  seconds_spent_ += watch.seconds();
  const Outcome& outcome = tried.outcome;
  if (outcome.verdict == Verdict::wrong && !is_condition(outcome.cause) &&
      variation.varied != Varied::state && wants("shapes")) {
    tried = attempts_.shrunk(tried, base_, own_size);
  }
  record(tried);
  return tried.outcome.verdict == Verdict::passed;
}

void VariantSearch::record(const Attempt& attempt) {
  recorded_.emplace(attempt.variation.stress);
  Outcome outcome = with_advice(attempt.outcome, comparison_, variant_);
  if (outcome.failed() && !is_condition(outcome.cause)) {
    if (!attempt.input.empty()) outcome.message = attempt.input + ": " + outcome.message;
    const bool cannot_launch =
        outcome.cause == Cause::cannot_launch && attempt.variation.stress == "thin";
    outcome =
        blamed_on(cannot_launch ? Cause::launch_limit : attempt.variation.cause, outcome, false);
  }
  std::ranges::copy(outcome.rows, std::back_inserter(results_.rows));
  core::Failure* const failure = record_ending(results_, attempt.chosen.id, outcome);
  if (failure == nullptr) return;
  is_over_ = true;
  if (verification_.reproduce)
    failure->reproduce = verification_.reproduce(*failure, attempt.variation);
}

void VariantSearch::record_skip(std::string_view stress, const std::string& reason) {
  recorded_.emplace(stress);
  results_.skipped.push_back({attempts_.id_for(stress), reason});
}

}  // namespace warpgauge::bench
