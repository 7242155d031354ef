#include "arrays/right_answer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "validation/case_failure.hpp"
#include "validation/diagnosis.hpp"

namespace warpgauge::bench {
namespace {

using Kind = ElementInfo::Kind;

constexpr double float_step = std::numeric_limits<float>::epsilon();

// As a share of the outputs' size. A reference that rounds or compares its intermediate results can
// pass it, because one of them falls on the other side in another precision.
constexpr double widest_tolerance = 0.25;

/// The distance from 1 to the next number, or zero for a type that is not floating-point.
double step_of(const Array& array) {
  return array.element.is_floating() ? array.element.ulp_at(1) : 0;
}

std::string shapes_text(const Arrays& arrays) {
  std::vector<std::string> shapes;
  for (const Array& array : arrays) {
    shapes.push_back(fmt::format("({})", fmt::join(array.extents(), ", ")));
  }
  return fmt::format("{} of shape {}", arrays.size() == 1 ? "an array" : "arrays",
                     fmt::join(shapes, " and "));
}

std::string unreadable_text(const Array& array) {
  return array.name + " has a type that cannot be compared, such as float8: view it as integers";
}

/// Integers must be exact, whatever type the variant returns them in. So they are compared in one
/// that holds both sides, and an element that the reference's type cannot hold is wrong at once.
ElementInfo integer_type_to_compare(const Array& got, const Array& wanted) {
  if (got.element.name() == wanted.element.name()) return got.element;
  const bool is_unsigned = wanted.element.name() == "u64";
  const long double lowest = is_unsigned ? 0 : -0x1p63L;
  for (std::int64_t i = 0; i < got.size(); ++i) {
    const long double value = exact_value(got, i);
    if (value == std::floor(value) && value >= lowest && value < lowest + 0x1p64L) continue;
    throw WrongResult(fmt::format("{} holds {} at position {}, which the reference's {} cannot",
                                  got.name, got.element.text(got.at(i)), i, wanted.element.name()));
  }
  return element_type(is_unsigned ? Kind::unsigned_integer : Kind::signed_integer,
                      sizeof(std::int64_t));
}

/// The mean size of the finite elements, in the floating-point array where that is largest.
double largest_mean(const Arrays& arrays) {
  double largest = 0;
  for (const Array& array : arrays) {
    if (!array.element.is_floating()) continue;
    double sum = 0;
    for (std::int64_t i = 0; i < array.size(); ++i) {
      const double value = array.element.as_real(array.at(i));
      sum += std::isfinite(value) ? std::abs(value) : 0;
    }
    largest = std::max(largest, sum / std::max(1.0, static_cast<double>(array.size())));
  }
  return largest;
}

/// Whether some element is a NaN, or more than this share away from the other answer's.
bool differ(const Arrays& first, const Arrays& second, double share) {
  if (!same_shapes(first, second)) return true;
  Checker checker;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const Checker::Elements ours{first[i].data, first[i].size(), first[i].element};
    const Checker::Elements theirs{second[i].data, second[i].size(), second[i].element};
    if (ours.info.is_floating()) {
      checker.near_elements(ours, theirs, {.relative = share});
    } else if (!same_contents({first[i]}, {second[i]})) {
      return true;
    }
  }
  return !checker.passed();
}

}  // namespace

RightAnswer::Check::Check(const RightAnswer& answer, const std::vector<ElementInfo>& types)
    : problem(*answer.reference_, answer.contents_, answer.given_, types),
      data(Referee{&problem}, 1) {}

RightAnswer::RightAnswer(const ArrayReference& reference, Arrays contents, Arrays given)
    : reference_(&reference),
      contents_(std::move(contents)),
      given_(std::move(given)),
      typical_size_(largest_mean(given_)) {
  for (const Array& array : given_) {
    if (array.element.kind == Kind::other) {
      throw UsageError("the reference's " + unreadable_text(array));
    }
  }
}

ElementInfo RightAnswer::type_to_compare(const Array& got, const Array& wanted) const {
  if (got.element.kind == Kind::other) throw WrongResult(unreadable_text(got));
  if (!wanted.element.is_floating()) return integer_type_to_compare(got, wanted);
  if (!got.element.is_floating()) return element_type(Kind::floating, sizeof(double));
  if (reference_->tolerance) return got.element;

  // A derived tolerance follows the output's type, so the variant must not be free to choose that.
  const double input_step = step_of(std::ranges::max(contents_, {}, step_of));
  const double allowed_step = std::max(input_step > 0 ? input_step : float_step, step_of(wanted));
  if (step_of(got) > allowed_step) {
    throw WrongResult(fmt::format(
        "{} is {}, which is less precise than the inputs and the reference's output. If that is "
        "meant, have the reference return that type, or give a tolerance",
        got.name, got.element.name()));
  }
  // Nor can a double be more precise than the floats that it came from.
  const bool is_widened =
      step_of(got) < float_step && std::max(input_step, step_of(wanted)) >= float_step;
  return is_widened ? element_type(Kind::floating, sizeof(float)) : got.element;
}

void RightAnswer::check(const Arrays& got, std::optional<unsigned char> poison, core::Row& row) {
  if (!same_shapes(got, given_)) {
    throw WrongResult(
        fmt::format("it returned {}, and the reference {}", shapes_text(got), shapes_text(given_)));
  }
  std::vector<ElementInfo> types;
  std::string key;
  for (std::size_t i = 0; i < got.size(); ++i) {
    types.push_back(type_to_compare(got[i], given_[i]));
    key += types.back().name() + " ";
  }
  const Check& check = checks_.try_emplace(key, *this, types).first->second;

  RawViews views = check.data.answer();
  Arrays compared;
  for (std::size_t i = 0; i < got.size(); ++i) {
    compared.push_back(converted(got[i], types[i]));
    views[contents_.size() + i].data = compared.back().data;
  }
  Checker checker(poison);
  check.data.check(views, checker);
  if (!checker.passed()) throw WrongResult(diagnose(checker, check.problem, views));
  row.error_share = std::max(row.error_share, checker.error_share());
  check.data.describe(row);
  if (row.tolerance > widest_tolerance * typical_size_) {
    throw UsageError(fmt::format(
        "the reference differs so much between float32 and float64 that the derived tolerance is "
        "{:.3g}, for outputs of about {:.3g}. It may take only one type, or round its intermediate "
        "results. That would pass wrong answers, so give a tolerance",
        row.tolerance, typical_size_));
  }
}

std::vector<FreshInput> fresh_inputs(const ArrayReference& reference, const RightAnswer& first) {
  constexpr double clear_difference = 0.1;  // more than any tolerance that makes sense
  std::vector<FreshInput> found;
  for (const bool is_safe : {true, false}) {
    reference.inputs.load(is_safe ? halved(first.contents()) : stretched(first.contents()));
    const Arrays contents = reference.inputs.current();
    const std::optional<Arrays> given = reference.try_answer(contents, Precision::as_given);
    reference.inputs.restore(first.contents());

    // An answer differs from itself if it holds a NaN, which no variant could match.
    if (!given || differ(*given, *given, 0) || same_contents(*given, first.given())) continue;
    found.push_back({RightAnswer(reference, contents, *given), is_safe});
    if (differ(*given, first.given(), clear_difference)) break;
  }
  return found;
}

}  // namespace warpgauge::bench
