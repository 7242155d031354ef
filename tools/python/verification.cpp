// Gives the engine the examples of `verify`, and Python the arguments that it varies from them.

#include "verification.hpp"

#include <algorithm>

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "comparison.hpp"
#include "fronts/array_verification.hpp"

namespace warpgauge::python {
namespace {

using namespace bench;

/// `example` is an Example of _example.py.
Example to_example(nb::handle example) {
  return {to_arrays(example.attr("exported")()),
          nb::cast<std::vector<std::int64_t>>(example.attr("numbers")),
          nb::cast<std::vector<double>>(example.attr("scalars"))};
}

/// The Args of _arguments.py that `varied` stands for.
nb::object to_args(nb::handle example, const Example& given, const Example& varied, int device) {
  nb::list layouts;
  for (std::size_t i = 0; i < varied.arrays.size(); ++i) {
    const Array& array = varied.arrays[i];
    if (array.owner == given.arrays[i].owner) {
      layouts.append(nb::none());
      continue;
    }
    auto* const start = static_cast<std::byte*>(array.owner.get());
    std::vector<std::int64_t> strides;
    strides.reserve(array.axes.size());
    for (const Shape::Axis& axis : array.axes) strides.push_back(axis.stride * array.element.bytes);
    const std::span<std::byte> storage(start, std::to_address(array.footprint().end()));
    layouts.append(nb::make_tuple(to_block(storage, array.owner, array.memory, device),
                                  array.data - start, array.extents(), strides));
  }
  return example.attr("with_values")(layouts, varied.numbers, varied.scalars);
}

class PythonVerification : public ArrayVerification {
 public:
  explicit PythonVerification(PythonComparison& comparison) : comparison_(comparison) {}

  /// `source` is a Source of _verify.py.
  void add_source(const std::string& name, const nb::object& source) {
    const SharedObject held = share(source);
    ArraySource& added = sources.emplace_back(ArraySource{
        name, specimen_of(held, source.attr("example")), nb::cast<Pass>(source.attr("passes")),
        nb::cast<bool>(source.attr("has_gradients"))});
    for (const auto& [size, extent] : nb::cast<nb::dict>(source.attr("sizes"))) {
      added.sizes.push_back({nb::cast<std::string>(size), nb::cast<std::int64_t>(extent)});
    }
    if (added.sizes.empty()) return;
    added.make = [this, held](const Sizes& sizes) {
      return in_python([&] { return specimen_of(held, held->attr("example_at")(sizes)); });
    };
  }

  /// `code_for` is a Reproducer of _reproduce.py.
  core::Results run(const nb::object& code_for) {
    reproduce = [held = share(code_for)](const core::Failure& failure, const Variation& variation) {
      const std::string change(variation.change != nullptr ? variation.change->name : "");
      return in_python([&] {
        return nb::cast<std::string>((*held)(failure.id.input, failure.id.variant,
                                             std::string(variation.stress), variation.sizes, change,
                                             variation.arrays, variation.pass));
      });
    };
    return comparison_.run(
        [this](Framework* framework) { return verify_arrays(comparison_, *this, framework); });
  }

 private:
  Specimen specimen_of(const SharedObject& source, const nb::object& example) const {
    const Example given = to_example(example);
    const auto args = [given, held = share(example), device = comparison_.device](
                          const Example& varied) { return to_args(*held, given, varied, device); };
    const auto contest = [this, source, args](const Example& varied, Pass pass) {
      return in_python([&] {
        const nb::object both = source->attr("contest_on")(args(varied), pass);
        return comparison_.contest_on(both[0], both[1]);
      });
    };
    const auto screen = [source, args](const Example& varied) {
      return in_python([&] { return nb::cast<double>(source->attr("screen")(args(varied))); });
    };
    return {given, contest, screen};
  }

  PythonComparison& comparison_;
};

using Limits = std::pair<double, double>;

nb::object vary(const nb::object& example, const Sizes& sizes, const std::string& change,
                const Positions& arrays, const Limits& domain, int device) try {
  const Example given = to_example(example);
  Example varied = resized(given, sizes);
  if (!change.empty())
    varied = changed(varied, change_named(change), arrays, {domain.first, domain.second});
  return to_args(example, given, varied, device);
} catch (const Unsupported& reason) {
  throw UsageError(std::string("that variation does not apply: ") + reason.what());
}

}  // namespace

void bind_verification(nb::module_& module) {
  module.attr("default_budget") = default_budget_seconds;
  nb::enum_<Pass>(module, "Pass")
      .value("forward", Pass::forward)
      .value("backward", Pass::backward)
      .value("backward_with_gaps", Pass::backward_with_gaps);
  nb::class_<PythonVerification>(module, "Verification")
      .def(nb::init<PythonComparison&>(), nb::keep_alive<1, 2>())
      .def_rw("budget", &PythonVerification::budget_seconds)
      .def_rw("fixed", &PythonVerification::fixed)
      .def_rw("stress", &PythonVerification::stress, nb::arg().none())
      .def_rw("skip", &PythonVerification::skip)
      .def("set_domain", [](PythonVerification& self,
                            const Limits& ends) { self.domain = {ends.first, ends.second}; })
      .def("add_source", &PythonVerification::add_source)
      .def("run", &PythonVerification::run);
  module.def("vary", vary);
}

}  // namespace warpgauge::python
