#include "problem/array_answer.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "problem/case_failure.hpp"
#include "problem/changes.hpp"
#include "problem/float_faults.hpp"
#include "problem/output_types.hpp"
#include "problem/scans.hpp"

namespace warpgauge::bench {
namespace {

std::string names_text(const Arrays& arrays) {
  std::vector<std::string> names;
  for (const Array& array : arrays) names.push_back(array.name);
  return fmt::format("[{}]", fmt::join(names, ", "));
}

std::string shapes_text(const Arrays& arrays) {
  std::vector<std::string> shapes;
  for (const Array& array : arrays) {
    shapes.push_back(fmt::format("({})", fmt::join(array.extents(), ", ")));
  }
  return fmt::format("{} of shape {}", arrays.size() == 1 ? "an array" : "arrays",
                     fmt::join(shapes, " and "));
}

/// Whether two outputs are further apart than that share of the first one's size.
bool are_apart(const Arrays& first, const Arrays& second, double share) {
  const auto is_near = [share](const Array& ours, const Array& theirs) {
    return ours.element.as_real == nullptr || theirs.element.as_real == nullptr ||
           relative_distance(ours, theirs) <= share;
  };
  return !same_shapes(first, second) || !std::ranges::equal(first, second, is_near);
}

/// What a variant that computes nothing might return. A mask's infinities and NaNs stay. There is
/// none if that is the answer.
std::optional<Array> zeroed(const Array& output) {
  const bool is_real = output.element.is_floating();
  const Array zeros = is_real ? dense_copy(output) : zeros_like(output, output.element);
  scale(zeros, 0);
  return any_differs(output, zeros, 0) ? std::optional(zeros) : std::nullopt;
}

}  // namespace

ArrayAnswer::ArrayAnswer(const ArrayProblem& problem, RawViews inputs)
    : problem_(&problem), inputs_(std::move(inputs)) {
  const Arrays returned = problem.run_reference(problem.buffers_for_reference(inputs_));
  for (const Array& output : returned) returned_in_.push_back(output.memory);
  given_ = problem.kept(returned);
  if (given_.empty()) {
    throw UsageError(
        "the reference returns no array and changes no argument, so nothing could be checked");
  }
}

void ArrayAnswer::require_sound_check() {
  if (problem_->task().check) return require_sound_own_check();
  const std::vector<Allowance> allowed = allowances();
  for (std::size_t i = 0; i < given_.size(); ++i) {
    const Array& output = given_[i];
    const std::optional<Array> zeros = allowed[i].is_default() ? std::nullopt : zeroed(output);
    if (!zeros || !yardstick().passes(i, *zeros, allowed[i])) continue;
    const ValueRange range = finite_range(output);
    throw UsageError(fmt::format(
        "the tolerance would pass zeros for {}, whose values are from {:.3g} to {:.3g}. "
        "Give that output a smaller one, or none",
        output.name, range.low, range.high));
  }
  // A random reference would show so much error of its own that anything passed.
  const int bits = std::min(bits_of_data(problem_->task().inputs()), bits_of_data(given_));
  const double more_than_atomics_differ = is_short(bits) ? 1.0 / 16 : 1.0 / 128;
  if (!derives_tolerance() || !differs_on(inputs_, more_than_atomics_differ)) return;
  // Each copy of an array has other values in its guard bands.
  const char* remedy = problem_->task().has_one_precision
                           ? "It may read past the end of an array that is declared too small"
                           : "Seed it and the variants alike, or give a check of your own";
  throw UsageError(fmt::format(
      "the reference gives another answer each time, so no tolerance can be derived from it. {}",
      remedy));
}

void ArrayAnswer::require_sound_own_check() const {
  if (const auto objection = objection_to(given_)) {
    throw UsageError("the check fails the reference's own answer: " + *objection);
  }
  for (std::size_t i = 0; i < given_.size(); ++i) {
    const std::optional<Array> zeros = zeroed(given_[i]);
    if (!zeros) continue;
    Arrays spoiled = given_;
    spoiled[i] = *zeros;
    if (objection_to(spoiled)) continue;
    throw UsageError(fmt::format(
        "the check passes zeros for {}, so it would pass a variant that does not compute it",
        given_[i].name));
  }
}

std::vector<Allowance> ArrayAnswer::allowances() const {
  const std::vector<Allowance>& given = problem_->task().allowances;
  if (given.size() == 1) return {given_.size(), given.front()};
  if (given.size() == given_.size()) return given;
  throw UsageError(fmt::format("there are {} tolerances, but the reference returns {}",
                               given.size(), shapes_text(given_)));
}

bool ArrayAnswer::derives_tolerance() const {
  return std::ranges::any_of(allowances(), [](const Allowance& each) { return !each.tolerance; });
}

bool ArrayAnswer::differs_on(const RawViews& inputs, double share) const {
  const auto outputs = attempt(problem_->reference(), Precision::as_given, inputs);
  return outputs && are_apart(given_, *outputs, share);
}

std::optional<Arrays> ArrayAnswer::outputs_in(Precision precision) const {
  if (!derives_tolerance() || problem_->task().has_one_precision) return std::nullopt;
  std::optional<Arrays> outputs = attempt(problem_->reference(), precision, inputs_);
  if (!outputs || !are_apart(given_, *outputs, 0.5)) return outputs;
  // A raw kernel misreads another type. But an answer that is all rounding error is as far off, and
  // that one changes with the slightest move of the inputs.
  const NearbyInputs nearby(*problem_, inputs_, given_);
  const bool is_noise =
      differs_on(nearby.moved(0).views, 0.25) || differs_on(nearby.shrunk().views, 0.25);
  return is_noise ? outputs : std::nullopt;
}

Yardstick& ArrayAnswer::yardstick() {
  if (yardstick_) return *yardstick_;
  const std::optional<Arrays> in_float = outputs_in(Precision::in_float);
  const std::optional<Arrays> in_double = outputs_in(Precision::in_double);
  const auto reference = [run = problem_->reference(), takes_float = in_float.has_value(),
                          takes_double = in_double.has_value()](Precision precision,
                                                                const RawViews& inputs) {
    const bool is_taken = precision == Precision::in_float ? takes_float : takes_double;
    return run(is_taken ? precision : Precision::as_given, inputs);
  };
  return yardstick_.emplace(
      *problem_, inputs_, reference,
      ReferenceOutputs{given_, in_float.value_or(given_), in_double.value_or(given_),
                       problem_->task().has_one_precision});
}

Arrays ArrayAnswer::like_answer(Arrays got) const {
  if (!std::ranges::equal(got, given_, {}, &Array::name, &Array::name)) {
    throw WrongResult(fmt::format("its outputs are {}, and the reference's are {}", names_text(got),
                                  names_text(given_)),
                      Cause::wrong_shape);
  }
  if (!same_shapes(got, given_)) {
    throw WrongResult(
        fmt::format("it returned {}, and the reference {}", shapes_text(got), shapes_text(given_)),
        Cause::wrong_shape);
  }
  const std::vector<Allowance> allowed = allowances();
  for (std::size_t i = 0; i < got.size(); ++i) {
    got[i] = with_scalar_narrowed(got[i], given_[i]);
    require_fit_type(got[i], given_[i], problem_->task(), allowed[i]);
  }
  return got;
}

std::optional<std::string> ArrayAnswer::objection_to(const Arrays& got) const {
  // The check gets copies, in the types and the memory that the reference returned.
  const auto as_returned = [this](const Arrays& outputs) {
    Arrays copies;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const Array typed = converted(outputs[i], given_[i].element);
      copies.push_back(dense_copy(in_memory(typed, returned_in_[i])));
    }
    return copies;
  };
  return problem_->task().check(as_returned(got), as_returned(given_),
                                problem_->arguments_for(inputs_));
}

Accuracy ArrayAnswer::check(const Arrays& returned, const Judging& judging) {
  const Arrays got = like_answer(returned);
  if (problem_->task().check) {
    if (const auto objection = objection_to(got))
      throw WrongResult("the check failed: " + *objection);
    return {};
  }
  std::vector<Allowance> allowed = allowances();
  if (!judging.precision.empty()) {
    allowed.assign(allowed.size(), {&precision_named(judging.precision)});
  }
  // A double cannot be more precise than the floats that it came from.
  const NamedPrecision& single = precision_named("f32");
  const Arrays inputs = problem_->task().inputs();
  const bool has_floats = std::ranges::any_of(inputs, &ElementInfo::is_floating, &Array::element);
  if (has_floats && bits_of_data(inputs) <= single.bits) {
    for (Allowance& each : allowed)
      each.precision = each.precision != nullptr ? each.precision : &single;
  }
  return yardstick().check(got, allowed, judging);
}

void ArrayAnswer::check_finite(const Arrays& returned, const Judging& judging) {
  const Arrays got = like_answer(returned);
  const std::optional<Arrays> in_double = outputs_in(Precision::in_double);
  require_finite(got, in_double && same_shapes(*in_double, got) ? *in_double : given_,
                 judging.poison);
}

Traffic ArrayAnswer::traffic(const Arrays& got) const {
  const ArrayTask& task = problem_->task();
  const double bytes = task.bytes.value_or(total_bytes(task.inputs()) + total_bytes(got));
  const double written = std::min(total_bytes(got), bytes);
  return {bytes - written, written};
}

}  // namespace warpgauge::bench
