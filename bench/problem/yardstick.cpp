#include "problem/yardstick.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gpu/stopwatch.hpp"
#include "problem/case_failure.hpp"
#include "problem/diagnosis.hpp"
#include "problem/directed_rounding.hpp"
#include "problem/float_faults.hpp"

namespace warpgauge::bench {
namespace {

constexpr int inputs_to_sample = 4;
constexpr double most_seconds_for_bits = 1;  // A slow reference gets fewer samples for them.

/// How many inputs to try for ties. Where many values are equal, each answer is rare, and finds go
/// on for longer.
int patience_after(int last_find) { return std::min(128 + 4 * last_find, 1024); }

bool is_real(const RightOutput& right) { return right.as_given.element.is_floating(); }

}  // namespace

Yardstick::Yardstick(const Problem& problem, const RawViews& inputs, ReferenceIn reference,
                     const ReferenceOutputs& outputs)
    : reference_(std::move(reference)),
      inputs_(inputs),
      has_one_precision_(outputs.has_one_precision),
      nearby_(problem, inputs, outputs.as_given),
      ties_(outputs.as_given.size()) {
  for (const Array& given : outputs.as_given) rights_.push_back({given, given, given});
  for (std::size_t i = 0; i < rights_.size(); ++i) {
    RightOutput& right = rights_[i];
    right.exact = output_among(i, outputs.in_double).value_or(right.as_given);
    right.in_float = output_among(i, outputs.in_float).value_or(right.as_given);
    // Most references widen nothing, and need not be held twice.
    if (same_contents({right.in_float}, {right.as_given})) right.in_float = right.as_given;
  }
}

std::optional<Array> Yardstick::output_among(std::size_t output,
                                             const std::optional<Arrays>& all) const {
  if (!all || all->size() != rights_.size()) return std::nullopt;
  const Array& given = rights_[output].as_given;
  const Array& found = (*all)[output];
  const auto is_number = [](const Array& array) { return array.element.as_real != nullptr; };
  const bool is_comparable =
      is_number(given) ? is_number(found) : found.element.name() == given.element.name();
  if (!is_comparable || found.extents() != given.extents()) return std::nullopt;
  return in_memory(found, given.memory);
}

Accuracy Yardstick::check(const Arrays& got, std::span<const Allowance> allowances,
                          const Judging& judging) {
  if (judging.wants_bits && !std::exchange(has_sampled_for_bits_, true)) {
    sample(most_seconds_for_bits);
  }
  Accuracy accuracy;
  std::vector<std::string> faults;
  Cause cause = Cause::wrong_value;
  for (std::size_t i = 0; i < got.size(); ++i) {
    OutputCheck check = check_of(i, got[i], allowances[i]);
    check.poison = judging.poison;
    const bool is_varied = judging.slacks.contains(got[i].name);
    if (is_varied) check.slack = judging.slacks.at(got[i].name);
    if (check.slack.is_open) continue;
    OutputErrors errors = errors_of(check);
    const bool may_tie = !check.allowance.tolerance && (is_real(rights_[i]) || !judging.keeps_ties);
    if (errors.has_outliers && may_tie && excuse_ties(i, check, is_varied))
      errors = measure_errors(check);
    if (errors.passed()) {
      const std::string_view like = precision_like(errors.bits, got[i].element).name;
      // With no moves to go by, cancellation would read as lost precision.
      const bool is_known = rights_[i].samples > 0 || like == got[i].element.name();
      accuracy.include({errors.error_share, errors.tolerance, is_known ? errors.bits : 0, like});
      continue;
    }
    const Finding finding = find_wrong_elements(check, errors);
    if (faults.empty() && finding.unwritten.count > 0) cause = Cause::unwritten;
    faults.push_back(diagnose(finding, got[i].spec(Role::output)) +
                     (finding.unwritten.count > 0 ? "" : precision_hint(check, errors)));
  }
  if (!faults.empty()) throw WrongResult(first_few(std::move(faults)), cause);
  return accuracy;
}

bool Yardstick::passes(std::size_t output, const Array& got, const Allowance& allowance) {
  return errors_of(check_of(output, got, allowance)).passed();
}

OutputCheck Yardstick::check_of(std::size_t output, const Array& got,
                                const Allowance& allowance) const {
  return {in_memory(got, rights_[output].as_given.memory), &rights_[output], allowance};
}

OutputErrors Yardstick::errors_of(const OutputCheck& check) {
  OutputErrors errors = measure_errors(check);
  if (!is_real(*check.right) || check.allowance.tolerance) return errors;
  // Samples can tighten an element's allowance as well as widen it.
  constexpr double clear_pass = 0.5;
  if (errors.error_share > clear_pass && !check.right->has_no_samples_to_come) {
    sample(HUGE_VAL);
    errors = measure_errors(check);
  }
  if (!errors.passed() && has_one_precision_ && !std::exchange(has_estimated_own_errors_, true)) {
    estimate_own_errors();
    errors = measure_errors(check);
  }
  return errors;
}

void Yardstick::estimate_own_errors() {
  sample(HUGE_VAL);
  const DirectedOutputs directed = round_both_ways(reference_, inputs_);
  for (std::size_t i = 0; i < rights_.size(); ++i) {
    const std::optional<Array> up = output_among(i, directed.up);
    const std::optional<Array> down = output_among(i, directed.down);
    if (up && down && is_real(rights_[i])) rights_[i].estimate_own_error(*up, *down);
  }
}

void Yardstick::sample(double most_seconds) {
  const Stopwatch watch;
  if (!nearby_.exist() || std::ranges::none_of(rights_, is_real)) inputs_tried_ = inputs_to_sample;
  for (; inputs_tried_ < inputs_to_sample && watch.seconds() < most_seconds; ++inputs_tried_) {
    const Contents inputs = nearby_.moved(inputs_tried_);
    const std::optional<Arrays> exact = attempt(reference_, Precision::in_double, inputs.views);
    if (!exact) continue;
    const std::optional<Arrays> rough =
        has_one_precision_ ? exact : attempt(reference_, Precision::in_float, inputs.views);
    for (std::size_t i = 0; i < rights_.size(); ++i) {
      const std::optional<Array> there = output_among(i, exact);
      if (!there || !is_real(rights_[i])) continue;
      rights_[i].add_sample(*there, output_among(i, rough).value_or(*there), nearby_.step());
    }
  }
  for (RightOutput& right : rights_)
    right.has_no_samples_to_come = inputs_tried_ == inputs_to_sample;
}

std::optional<NudgedOutput> Yardstick::with_ties_broken(std::size_t output, int number) const {
  const Contents inputs = nearby_.with_ties_broken(number, ties_[output].loosens);
  const auto values = output_among(output, attempt(reference_, Precision::as_given, inputs.views));
  if (!values) return std::nullopt;
  return NudgedOutput{*values, nearby_.least_jump(values->element)};
}

bool Yardstick::follows_from_order(std::size_t output) const {
  const Contents inputs = nearby_.loosened();
  const auto there = output_among(output, attempt(reference_, Precision::as_given, inputs.views));
  return there && same_contents({*there}, {rights_[output].as_given});
}

bool Yardstick::excuse_ties(std::size_t output, OutputCheck& check, bool takes_any_value) {
  KnownTies& known = ties_[output];
  if (known.allowed != check.allowance.precision) known = {check.allowance.precision};
  if (known.searched.owner && same_contents({known.searched}, {check.got})) {
    check.marks = known.searched_marks;
    return true;
  }

  if (!known.marks.owner) {
    known.loosens = follows_from_order(output);
    if (!nearby_.exist() && !known.loosens) return false;
    known.marks = zeros_like(check.got, detail::element_info<std::uint8_t>());
    for (int number = 0; number < nearby_.enough_for_ties(); ++number) {
      if (const auto nudged = with_ties_broken(output, number))
        mark_ties(check, *nudged, known.marks);
    }
  }
  // This spares a wrong variant the long search.
  if (!are_all_ties(check, known.marks)) return false;
  if (takes_any_value) {
    check.marks = known.marks;
    return true;
  }
  search_for_ties(output, check);
  known.searched = dense_copy(check.got);
  known.searched_marks = check.marks;
  return true;
}

void Yardstick::search_for_ties(std::size_t output, OutputCheck& check) const {
  mark_far_off(check);
  std::int64_t left = count_far_off(check);
  int last_find = 0;
  for (int number = 0; left > 0 && number < patience_after(last_find); ++number) {
    if (const auto nudged = with_ties_broken(output, number)) accept_ties(check, *nudged);
    const std::int64_t before = std::exchange(left, count_far_off(check));
    if (left < before) last_find = number;
  }
}

}  // namespace warpgauge::bench
