#include "problem/array_answer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "problem/case_failure.hpp"
#include "problem/float_faults.hpp"

namespace warpgauge::bench {
namespace {

constexpr double float_step = std::numeric_limits<float>::epsilon();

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
    const long double value = got.exact_at(i);
    if (value == std::floor(value) && value >= lowest && value < lowest + 0x1p64L) continue;
    throw WrongResult(fmt::format("{} holds {} at position {}, which the reference's {} cannot",
                                  got.name, got.element.text(got.at(i)), i, wanted.element.name()));
  }
  return element_type(
      is_unsigned ? ElementInfo::Kind::unsigned_integer : ElementInfo::Kind::signed_integer,
      sizeof(std::int64_t));
}

}  // namespace

ArrayAnswer::ArrayAnswer(const ArrayProblem& problem, RawViews inputs)
    : problem_(&problem),
      inputs_(std::move(inputs)),
      given_(problem.run_reference(inputs_, Precision::as_given)) {
  for (const Array& array : given_) {
    if (array.element.kind == ElementInfo::Kind::other) {
      throw UsageError("the reference's " + unreadable_text(array));
    }
  }
}

ElementInfo ArrayAnswer::type_to_compare(const Array& got, const Array& wanted) const {
  if (got.element.kind == ElementInfo::Kind::other)
    throw WrongResult(unreadable_text(got), Cause::wrong_type);
  if (!wanted.element.is_floating()) return integer_type_to_compare(got, wanted);
  if (!got.element.is_floating()) return element_type(ElementInfo::Kind::floating, sizeof(double));
  if (problem_->task().tolerance) return got.element;

  // A derived tolerance follows the output's type, so the variant must not be free to choose that.
  const double input_step = step_of(std::ranges::max(problem_->task().inputs, {}, step_of));
  const double allowed_step = std::max(input_step > 0 ? input_step : float_step, step_of(wanted));
  if (step_of(got) > allowed_step) {
    throw WrongResult(fmt::format("{} is {}, which is less precise than the inputs and the "
                                  "reference's output. If that is "
                                  "meant, have the reference return that type, or give a tolerance",
                                  got.name, got.element.name()),
                      Cause::wrong_type);
  }
  // Nor can a double be more precise than the floats that it came from.
  const bool is_widened =
      step_of(got) < float_step && std::max(input_step, step_of(wanted)) >= float_step;
  return is_widened ? element_type(ElementInfo::Kind::floating, sizeof(float)) : got.element;
}

Arrays ArrayAnswer::outputs_in(Precision precision, const RawViews& inputs) const {
  // Where the reference cannot work in that precision, its plain answer stands in.
  for (const Precision tried : {precision, Precision::as_given}) {
    try {
      Arrays found = problem_->run_reference(inputs, tried);
      if (!same_shapes(found, given_)) continue;
      // Another precision could break a tie another way, so integers are the plain answer's.
      for (std::size_t i = 0; i < found.size(); ++i) {
        const bool is_float = given_[i].element.is_floating() && found[i].element.is_floating();
        if (!is_float) found[i] = given_[i];
      }
      return found;
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception&) {
      continue;
    }
  }
  // It has refused an input near the caller's. The same answer for both precisions shows no error,
  // and so adds nothing to the tolerance.
  return given_;
}

HostCopies ArrayAnswer::laid_out(const std::vector<BufferSpec>& buffers,
                                 const Arrays& outputs) const {
  HostCopies copies{.views = inputs_, .memory = {}};
  for (const Array& output : outputs) {
    const Array typed = converted(output, buffers[copies.views.size()].element);
    copies.views.push_back({typed.data, typed.size()});
    copies.memory.push_back(typed.owner);
  }
  return copies;
}

ArrayAnswer::Typed& ArrayAnswer::typed_for(const Arrays& got) {
  std::vector<BufferSpec> buffers = problem_->buffers;
  std::string key;
  for (std::size_t i = 0; i < got.size(); ++i) {
    Array output = given_[i];
    output.element = type_to_compare(got[i], given_[i]);
    buffers.push_back(output.spec(Role::output));
    key += output.element.name() + " ";
  }
  if (const auto known = typed_.find(key); known != typed_.end()) return known->second;

  if (problem_->task().tolerance || std::ranges::none_of(buffers, is_float_output)) {
    return typed_[key] = {buffers, laid_out(buffers, given_)};
  }
  const auto reference = [this, buffers](const RawViews& inputs, bool in_double) {
    return laid_out(buffers,
                    outputs_in(in_double ? Precision::in_double : Precision::in_float, inputs));
  };
  const HostCopies want = reference(inputs_, true);
  return typed_[key] = {buffers, want,
                        DerivedCheck(*problem_, buffers, reference, inputs_, want.views)};
}

double ArrayAnswer::check(const Arrays& got, const Judging& judging) {
  if (!same_shapes(got, given_)) {
    throw WrongResult(
        fmt::format("it returned {}, and the reference {}", shapes_text(got), shapes_text(given_)),
        Cause::wrong_shape);
  }
  Typed& typed = typed_for(got);
  const HostCopies found = laid_out(typed.buffers, got);
  const auto compare = [&](Checker& checker) {
    if (typed.derived) return typed.derived->check(found.views, checker);
    const std::vector given(typed.buffers.size(), problem_->task().tolerance.value_or(Tolerance{}));
    compare_outputs(typed.buffers, found.views, typed.want.views, given, checker);
  };
  const double share = judge(typed.buffers, found.views, typed.want.views, judging, compare);

  latest_tolerance_ = typed.derived ? typed.derived->absolute_tolerance() : 0;
  return share;
}

Traffic ArrayAnswer::traffic(const Arrays& got) const {
  const ArrayTask& task = problem_->task();
  const double bytes = task.bytes.value_or(total_bytes(task.inputs) + total_bytes(got));
  const double written = std::min(total_bytes(got), bytes);
  return {bytes - written, written};
}

}  // namespace warpgauge::bench
