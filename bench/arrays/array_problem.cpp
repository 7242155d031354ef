#include "arrays/array_problem.hpp"

#include <algorithm>

#include "warpgauge/bench/supervisor.hpp"

namespace warpgauge::bench {

Arrays ArrayReference::answer(const Arrays& contents, Precision precision) const {
  const Arrays before = inputs.current();
  if (!same_contents(contents, before)) inputs.restore(contents);
  Arrays outputs = download(memory, task.reference(precision));
  inputs.restore(before);  // This also mends what a reference that works in place has changed.
  return outputs;
}

std::optional<Arrays> ArrayReference::try_answer(const Arrays& contents,
                                                 Precision precision) const {
  const Arrays before = inputs.current();
  try {
    return answer(contents, precision);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception&) {
    inputs.restore(before);
    return std::nullopt;
  }
}

ArrayProblem::ArrayProblem(const ArrayReference& reference, Arrays contents, Arrays given,
                           const std::vector<ElementInfo>& types)
    : reference_(&reference), contents_(std::move(contents)), given_(std::move(given)) {
  for (const Array& input : contents_) {
    buffers.push_back(input.spec(Role::input));
  }
  for (std::size_t i = 0; i < given_.size(); ++i) {
    Array output = given_[i];
    output.element = types[i];
    buffers.push_back(output.spec(Role::output));
  }
  derives_tolerance = !reference.tolerance && std::ranges::any_of(types, &ElementInfo::is_floating);
}

void ArrayProblem::generate(const RawViews& views, Random& /*random*/) const {
  for (std::size_t i = 0; i < contents_.size(); ++i) {
    copy_on_host({views[i].data, contents_[i].data, contents_[i].bytes()});
  }
}

Arrays ArrayProblem::outputs_for(const Arrays& contents, bool in_double) const {
  if (!derives_tolerance) return given_;
  // Where the reference cannot work in that precision, its plain answer stands in.
  const Precision wanted = in_double ? Precision::in_double : Precision::in_float;
  for (const Precision precision : {wanted, Precision::as_given}) {
    const std::optional<Arrays> found = reference_->try_answer(contents, precision);
    if (found && same_shapes(*found, given_)) return *found;
  }
  // It has refused an input near the caller's. The same answer for both precisions shows no error,
  // and so adds nothing to the tolerance.
  return given_;
}

void ArrayProblem::reference_in(bool in_double, const RawViews& views) const {
  Arrays contents = contents_;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    contents[i].data = views[i].data;
  }
  const Arrays outputs = outputs_for(contents, in_double);
  for (std::size_t i = 0; i < given_.size(); ++i) {
    // Another precision could break a tie another way, so integers are the plain answer's.
    const bool is_float = given_[i].element.is_floating() && outputs[i].element.is_floating();
    const std::size_t buffer = contents.size() + i;
    const Array stored = converted(is_float ? outputs[i] : given_[i], buffers[buffer].element);
    copy_on_host({views[buffer].data, stored.data, stored.bytes()});
  }
}

void ArrayProblem::check(const RawViews& got, const RawViews& want, const std::any& /*expected*/,
                         Checker& checker) const {
  for (std::size_t i = contents_.size(); i < buffers.size(); ++i) {
    const Checker::Elements elements = elements_of(buffers[i], got[i]);
    if (buffers[i].element.is_floating()) {
      checker.near_elements(elements, elements_of(buffers[i], want[i]), *reference_->tolerance);
    } else {
      checker.exact_elements(elements, want[i].data);
    }
  }
}

}  // namespace warpgauge::bench
