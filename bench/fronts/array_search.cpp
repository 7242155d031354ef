#include "fronts/array_search.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fronts/array_huge.hpp"
#include "gpu/stopwatch.hpp"
#include "problem/case_failure.hpp"
#include "problem/cause.hpp"

namespace warpgauge::bench {
namespace {

constexpr double most_seconds_to_shrink = 5;

Stress stress_of(const Variation& variation) {
  if (variation.stress == "graph") return Stress::graph;
  return variation.stress == "races" ? Stress::races : Stress::none;
}

/// An exception is no wrong result: the variant has said what it does not take.
Outcome as_limit_if_refused(Outcome outcome) {
  if (outcome.cause != Cause::exception) return outcome;
  return {Verdict::unsupported, "it refuses this input: " + outcome.message};
}

/// Such as "at shapes (3, 5), (5), with the change 'transposed' to argument 1".
std::string described(const Variation& variation, const Example& example) {
  std::vector<std::string> shapes;
  for (const Array& array : example.arrays)
    shapes.push_back(fmt::format("({})", fmt::join(array.extents(), ", ")));
  std::string text =
      fmt::format("at shape{} {}", shapes.size() == 1 ? "" : "s", fmt::join(shapes, ", "));
  if (variation.pass == Pass::backward_with_gaps)
    return text + ", with gaps in the upstream gradient";
  if (variation.change == nullptr) return text;
  if (variation.change->make_scalar != nullptr) {
    return fmt::format("{}, with {} for a scalar", text, example.scalars[variation.arrays.front()]);
  }
  std::vector<std::string> names;
  for (const std::size_t position : variation.arrays)
    names.push_back(example.arrays[position].name);
  return fmt::format("{}, with the change '{}' to {}", text, variation.change->name,
                     fmt::join(names, " and "));
}

std::int64_t extent_in(const Sizes& sizes, const SizeGroup& size) {
  return sizes.contains(size.name) ? sizes.at(size.name) : size.extent;
}

Sizes with_extent(Sizes sizes, const SizeGroup& size, std::int64_t extent) {
  sizes[size.name] = extent;
  if (extent == size.extent) sizes.erase(size.name);
  return sizes;
}

}  // namespace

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
      pass_(variations.source().pass) {}

// What is tried. Variations that keep the shape come first, since they compile nothing new.

void VariantSearch::check_example(OpenVariation& example) {
  example_params_ = params_of(example.contest.task);
  Attempt first{{.pass = pass_}, case_of({}, example_params_), {}};
  first.outcome = check(example, first, true);
  record(first);
  is_over_ = first.outcome.verdict != Verdict::passed;
}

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
    results_.failures.push_back(unchecked(case_of({}, example_params_).id, trouble));
}

void VariantSearch::choose_base() {
  if (!may_run("shapes") || variations_.is_small({})) return;
  const Sizes small = variations_.made_small({});
  if (!small.empty() && passes(at_sizes({"shapes", Cause::other_size, small}))) base_ = small;
}

void VariantSearch::vary_gradients() {
  const Variation gradients{"gradients", Cause::wrong_gradient, base_, nullptr, {}, Pass::backward};
  if (pass_ == Pass::forward && variations_.source().has_gradients && passes(gradients)) {
    pass_ = Pass::backward;
  }
  if (pass_ == Pass::backward)
    passes({"layouts", Cause::strides, base_, nullptr, {}, Pass::backward_with_gaps});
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
    return passes({stress, cause, base_, nullptr, {}, variations_.source().pass});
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
  const Variation tile{"huge", Cause::index_overflow, base_};
  Attempt huge{tile, case_of(tile, example_params_), {}};
  try {
    const std::unique_ptr<OpenVariation> open = variations_.open(tile);
    huge.chosen = case_of(tile, params_of(open->contest.task));
    huge.input = "on many repeats of the arrays " + described(tile, open->specimen.example);
    const auto repeats_along = [&](const SizeGroup& size) {
      const std::size_t place = size.name.find('@');
      const std::int64_t extent = extent_in(base_, size);
      const std::string suffix = place == std::string::npos ? "" : size.name.substr(place);
      return size.may_grow &&
             check_past_32_bits(variations_, *open, {std::to_string(extent) + suffix, extent},
                                variant_.name, comparison_);
    };
    if (std::ranges::none_of(variations_.free_sizes(), repeats_along)) {
      throw Unsupported(
          "the reference's answer repeats along no size, so there is none to hold it to");
    }
    huge.outcome.rows = {{.id = huge.chosen.id, .checked_runs = 1}};
  } catch (...) {
    huge.outcome = as_limit_if_refused(
        with_lasting_fault(current_failure({}).outcome(), variations_.session()));
  }
  record(huge);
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

Variation VariantSearch::plain(Pass pass) const {
  return {.cause = Cause::other_size, .sizes = base_, .pass = pass};
}

// How each is tried.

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
  Attempt tried = attempt(variation, true);
  seconds_spent_ += watch.seconds();
  const Outcome& outcome = tried.outcome;
  const bool is_about_state =
      variation.cause == Cause::fixed_stream || stress_of(variation) != Stress::none;
  if (outcome.verdict == Verdict::wrong && !is_condition(outcome.cause) && !is_about_state &&
      wants("shapes")) {
    tried = shrunk(tried, own_size);
  }
  record(tried);
  return tried.outcome.verdict == Verdict::passed;
}

VariantSearch::Attempt VariantSearch::attempt(const Variation& variation, bool explains) {
  Attempt tried{variation, case_of(variation, example_params_), {}};
  try {
    const std::unique_ptr<OpenVariation> open = variations_.open(variation);
    latest_largest_step_ = open->largest_step;
    tried.chosen = case_of(variation, params_of(open->contest.task));
    tried.input = described(variation, open->specimen.example);
    tried.outcome = as_limit_if_refused(check(*open, tried, explains));
    if (tried.outcome.failed()) tried.outcome = unless_excused(tried.outcome, *open, tried);
  } catch (const CaseFailure& reason) {
    if (!tried.outcome.failed()) tried.outcome = reason.outcome();
  }
  return tried;
}

Outcome VariantSearch::check(OpenVariation& open, const Attempt& attempt, bool explains) {
  const Job job{.experiment = comparison_.name, .stress = stress_of(attempt.variation)};
  const Outcome outcome =
      with_lasting_fault(open.runner->check(job, attempt.chosen), variations_.session());
  return explains ? open.runner->explained(job, attempt.chosen, outcome) : outcome;
}

Outcome VariantSearch::unless_excused(Outcome failure, OpenVariation& open,
                                      const Attempt& attempt) {
  const Variation& variation = attempt.variation;
  const bool is_asked_for = verification_.stress.has_value();
  if (failure.cause == Cause::not_capturable && !is_asked_for)
    return {Verdict::unsupported, failure.message};
  if (failure.verdict != Verdict::wrong || !open.contest.is_brief) return failure;

  const auto fails_on = [&](OpenVariation& other) { return check(other, attempt, false).failed(); };
  // A check of a random output, which was written for the example, may fail a small one by chance.
  constexpr int failures_needed = 8;
  for (int again = 1; open.contest.task.check && again < failures_needed; ++again) {
    if (!fails_on(open))
      return {Verdict::unsupported, "your check failed it on some calls and not on others"};
  }
  if (variations_.may_break_a_relation(variation, plain(variation.pass), fails_on)) {
    return {
        Verdict::unsupported,
        "it differs from the reference, but that ignores one of the arguments, which may have to "
        "follow from the others, as a saved mean does"};
  }
  const std::set<std::string> left_open =
      variations_.outputs_left_open(open, plain(variation.pass));
  if (left_open.empty()) return failure;
  try {
    if (fails_on(*variations_.open(variation, left_open))) return failure;
  } catch (const CaseFailure& reason) {
    // Such a reference may give another answer each time, and have agreed with itself by luck.
    return reason.outcome();
  }
  return {Verdict::unsupported, "the reference has no one answer for it, since indices repeat"};
}

VariantSearch::Attempt VariantSearch::shrunk(Attempt failing, const std::string& own_size) {
  const Stopwatch watch;
  for (const SizeGroup& size : variations_.free_sizes()) {
    if (size.name == own_size && failing.variation.stress == "thin") continue;
    for (const std::int64_t extent : {1, 3, 17, 65, 257, 1025}) {
      if (extent >= extent_in(failing.variation.sizes, size)) break;
      if (watch.seconds() > most_seconds_to_shrink) return failing;
      Variation smaller = failing.variation;
      smaller.sizes = with_extent(smaller.sizes, size, extent);
      // Without what it is about, it must pass, or else this is another bug.
      Variation control = plain(std::min(smaller.pass, Pass::backward));
      if (smaller.cause == Cause::wrong_gradient) control.pass = Pass::forward;
      control.sizes = smaller.sizes;
      control.sizes.erase(own_size);
      if (base_.contains(own_size)) control.sizes[own_size] = base_.at(own_size);
      const bool needs_control =
          size.name != own_size && (smaller.stress != "shapes" || !own_size.empty());
      if (needs_control && attempt(control, false).outcome.verdict != Verdict::passed) continue;
      Attempt tried = attempt(smaller, false);
      if (tried.outcome.verdict != Verdict::wrong || tried.outcome.cause != failing.outcome.cause)
        continue;
      failing = std::move(tried);
      break;
    }
  }
  return failing;
}

Case VariantSearch::case_of(const Variation& variation, const core::Params& params) const {
  Case chosen{.id = {.workload = comparison_.name,
                     .variant = variant_.name,
                     .path = std::string(
                         (variations_.is_on_gpu() ? core::device_path : core::cpu_path).name),
                     .params = params,
                     .input = variations_.source().name}};
  core::Params& conditions = chosen.id.conditions;
  conditions.emplace_back("stress",
                          std::string(variation.stress.empty() ? "none" : variation.stress));
  if (variation.change != nullptr) {
    conditions.emplace_back("change", std::string(variation.change->name));
    conditions.emplace_back("arrays", fmt::to_string(fmt::join(variation.arrays, ",")));
  }
  if (variation.pass == Pass::backward_with_gaps)
    conditions.emplace_back("change", "stepped-upstream");
  std::vector<std::string> sizes;
  for (const auto& [name, extent] : variation.sizes)
    sizes.push_back(fmt::format("{}={}", name, extent));
  if (!sizes.empty()) conditions.emplace_back("sizes", fmt::to_string(fmt::join(sizes, ",")));
  return chosen;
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
  results_.skipped.push_back({case_of({stress}, example_params_).id, reason});
}

}  // namespace warpgauge::bench
