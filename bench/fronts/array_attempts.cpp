#include "fronts/array_attempts.hpp"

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

/// The least that differs from the example.
Variation plain(const Sizes& base, Pass pass) { return {.sizes = base, .pass = pass}; }

}  // namespace

Attempts::Attempts(Variations& variations, const ArrayComparison& comparison, std::string variant,
                   bool must_capture)
    : variations_(variations),
      comparison_(comparison),
      variant_(std::move(variant)),
      must_capture_(must_capture) {}

Attempt Attempts::on_example(OpenVariation& example) {
  example_params_ = params_of(example.contest.task);
  Attempt first{{.pass = variations_.source().pass}, case_of({}, example_params_), {}};
  first.outcome = check(example, first, true);
  return first;
}

Attempt Attempts::on(const Variation& variation, const Sizes& base) {
  return attempt(variation, base, true);
}

Attempt Attempts::past_32_bits(const Sizes& base) {
  const Variation tile{"huge", Cause::index_overflow, base};
  Attempt huge{tile, case_of(tile, example_params_), {}};
  try {
    const std::unique_ptr<OpenVariation> open = variations_.open(tile);
    huge.chosen = case_of(tile, params_of(open->contest.task));
    huge.input = "on many repeats of the arrays " + described(tile, open->specimen.example);
    const auto repeats_along = [&](const SizeGroup& size) {
      const std::size_t place = size.name.find('@');
      const std::int64_t extent = extent_in(base, size);
      const std::string suffix = place == std::string::npos ? "" : size.name.substr(place);
      return size.may_grow &&
             check_past_32_bits(variations_, *open, {std::to_string(extent) + suffix, extent},
                                variant_, comparison_);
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
  return huge;
}

core::CaseId Attempts::id_for(std::string_view stress) const {
  return case_of({stress}, example_params_).id;
}

Attempt Attempts::attempt(const Variation& variation, const Sizes& base, bool explains) {
  Attempt tried{variation, case_of(variation, example_params_), {}};
  try {
    const std::unique_ptr<OpenVariation> open = variations_.open(variation);
    tried.largest_step = open->largest_step;
    tried.chosen = case_of(variation, params_of(open->contest.task));
    tried.input = described(variation, open->specimen.example);
    tried.outcome = as_limit_if_refused(check(*open, tried, explains));
    if (tried.outcome.failed()) tried.outcome = unless_excused(tried, *open, base);
  } catch (const CaseFailure& reason) {
    if (!tried.outcome.failed()) tried.outcome = reason.outcome();
  }
  return tried;
}

Outcome Attempts::check(OpenVariation& open, const Attempt& attempt, bool explains) {
  const Job job{.experiment = comparison_.name, .stress = stress_of(attempt.variation)};
  const Outcome outcome =
      with_lasting_fault(open.runner->check(job, attempt.chosen), variations_.session());
  return explains ? open.runner->explained(job, attempt.chosen, outcome) : outcome;
}

Outcome Attempts::unless_excused(const Attempt& attempt, OpenVariation& open, const Sizes& base) {
  const Outcome& failure = attempt.outcome;
  const Variation& variation = attempt.variation;
  if (failure.cause == Cause::not_capturable && !must_capture_)
    return {Verdict::unsupported, failure.message};
  if (failure.verdict != Verdict::wrong || !open.contest.is_brief) return failure;

  const auto fails_on = [&](OpenVariation& other) { return check(other, attempt, false).failed(); };
  // A check of a random output, which was written for the example, may fail a small one by chance.
  constexpr int failures_needed = 8;
  for (int again = 1; open.contest.task.check && again < failures_needed; ++again) {
    if (!fails_on(open))
      return {Verdict::unsupported, "your check failed it on some calls and not on others"};
  }
  if (variations_.may_break_a_relation(variation, plain(base, variation.pass), fails_on)) {
    return {
        Verdict::unsupported,
        "it differs from the reference, but that ignores one of the arguments, which may have to "
        "follow from the others, as a saved mean does"};
  }
  const std::set<std::string> left_open =
      variations_.outputs_left_open(open, plain(base, variation.pass));
  if (left_open.empty()) return failure;
  try {
    if (fails_on(*variations_.open(variation, left_open))) return failure;
  } catch (const CaseFailure& reason) {
    // Such a reference may give another answer each time, and have agreed with itself by luck.
    return reason.outcome();
  }
  return {Verdict::unsupported, "the reference has no one answer for it, since indices repeat"};
}

Attempt Attempts::shrunk(Attempt failing, const Sizes& base, const std::string& own_size) {
  const Stopwatch watch;
  for (const SizeGroup& size : variations_.free_sizes()) {
    if (size.name == own_size && failing.variation.stress == "thin") continue;
    for (const std::int64_t extent : {1, 3, 17, 65, 257, 1025}) {
      if (extent >= extent_in(failing.variation.sizes, size)) break;
      if (watch.seconds() > most_seconds_to_shrink) return failing;
      Variation smaller = failing.variation;
      smaller.sizes = with_extent(smaller.sizes, size, extent);
      // Without what it is about, it must pass, or else this is another bug.
      Variation control = plain(base, std::min(smaller.pass, Pass::backward));
      if (smaller.adds_gradients()) control.pass = Pass::forward;
      control.sizes = smaller.sizes;
      control.sizes.erase(own_size);
      if (base.contains(own_size)) control.sizes[own_size] = base.at(own_size);
      const bool needs_control =
          size.name != own_size && (smaller.stress != "shapes" || !own_size.empty());
      if (needs_control && attempt(control, base, false).outcome.verdict != Verdict::passed)
        continue;
      Attempt tried = attempt(smaller, base, false);
      if (tried.outcome.verdict != Verdict::wrong || tried.outcome.cause != failing.outcome.cause)
        continue;
      failing = std::move(tried);
      break;
    }
  }
  return failing;
}

Case Attempts::case_of(const Variation& variation, const core::Params& params) const {
  Case chosen{.id = {.workload = comparison_.name,
                     .variant = variant_,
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

}  // namespace warpgauge::bench
