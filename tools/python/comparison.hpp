#pragma once

#include "frameworks.hpp"
#include "fronts/arrays.hpp"

// Turns Python's functions and exceptions into the engine's, and back.

namespace warpgauge::python {

/// One call of `compare` or `verify`.
class PythonComparison : public bench::ArrayComparison {
 public:
  /// `switches` is a Switches of _switches.py.
  PythonComparison(int gpu, std::uintptr_t stream, bool is_stream_named,
                   const nb::object& switches);

  /// Each is a precision's name, the parts of a tolerance, or nothing.
  void set_allowances(const nb::list& given);
  /// `arguments` is an Arguments of _arguments.py, and `judge` a Judge of _reference.py.
  bench::ArrayContest contest_on(const nb::object& arguments, const nb::object& judge);
  void add_input(const std::string& title, const nb::object& arguments, const nb::object& judge,
                 std::optional<double> bytes, double flops);

  /// Does the engine's work without the GIL, and raises what Python code raised in it.
  core::Results run(const std::function<core::Results(bench::Framework*)>& work);

  std::string arithmetic;
  /// The variants in their order, each with a remark for when its values are wrong.
  std::vector<std::pair<std::string, std::string>> remarks;

 private:
  /// Makes the Copies of _arguments.py from the engine's. It needs the GIL.
  using Rebuild = std::function<nb::object(const bench::ArgumentCopies&)>;

  decltype(bench::ArrayVariant::bind) binding(const std::string& variant, const SharedObject& judge,
                                              const Rebuild& rebuild, bool on_gpu);

  ImportedFrameworks frameworks_;
  SharedObject switches_;
  std::string latest_variant_;
  std::vector<bench::Allowance> allowances_;
};

void bind_comparison(nb::module_& module);

}  // namespace warpgauge::python
