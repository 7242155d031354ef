#include "comparison.hpp"

#include <bit>
#include <exception>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "results.hpp"

namespace warpgauge::python {

using namespace bench;

namespace {

/// What a Binding of _binding.py returned from one call.
class ReturnedObject final : public Returned {
 public:
  ReturnedObject(SharedObject binding, nb::object object)
      : binding_(std::move(binding)), object_(share(std::move(object))) {}

  Arrays arrays() const override {
    return in_python([&] { return to_arrays(binding_->attr("outputs")(*object_)); });
  }

 private:
  SharedObject binding_;
  SharedObject object_;
};

/// DLPack does not tell pinned memory from the rest, and only a pinned copy is fit for a graph.
void mark_pinned(Arrays& inputs) {
  for (Array& input : inputs) {
    if (input.memory == Memory::device || input.size() == 0) continue;
    if (memory_type(input.data) == cudaMemoryTypeHost) input.memory = Memory::pinned;
  }
}

bool any_is_on_gpu(const Arrays& arrays) {
  return std::ranges::count(arrays, Memory::device, &Array::memory) > 0;
}

/// An earlier call may have moved an argument elsewhere, as `share_memory_` does, and it would then
/// miss the engine's next input.
bool lie_in(const ArgumentCopies& copies, nb::handle binding) {
  const Arrays now = to_arrays(binding.attr("arguments")());
  return std::ranges::equal(now, copies, [](const Array& array, const ArgumentCopy& copy) {
    return array.size() == 0 || array.data == copy.array.data;
  });
}

decltype(ArrayTask::reference) calling_reference(const SharedObject& judge, const auto& rebuild) {
  return [=](const ArgumentCopies& copies, Precision precision) {
    return in_python([&] { return to_arrays(judge->attr("answer")(precision, rebuild(copies))); });
  };
}

decltype(ArrayTask::check) calling_check(const SharedObject& judge, const auto& rebuild, int gpu) {
  return [=](const Arrays& got, const Arrays& want, const ArgumentCopies& copies) {
    return in_python([&] {
      return nb::cast<std::optional<std::string>>(
          judge->attr("objection")(to_blocks(got, gpu), to_blocks(want, gpu), rebuild(copies)));
    });
  };
}

/// It is never destroyed, since the frameworks' allocators remember the streams that they have
/// seen.
std::uintptr_t new_stream(int device, bool follows_default) {
  cudaStream_t stream = nullptr;
  check(cudaSetDevice(device), "choosing the device");
  const unsigned flags = follows_default ? cudaStreamDefault : cudaStreamNonBlocking;
  check(cudaStreamCreateWithFlags(&stream, flags), "creating a stream");
  return std::bit_cast<std::uintptr_t>(stream);
}

/// A fault is left for the comparison to report.
void wait_for_gpu(int device) {
  if (cudaSetDevice(device) != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess)
    cudaGetLastError();
}

}  // namespace

PythonComparison::PythonComparison(int gpu, std::uintptr_t stream, bool is_stream_named,
                                   const nb::object& switches)
    : frameworks_(gpu, std::bit_cast<cudaStream_t>(stream), is_stream_named),
      switches_(share(switches)) {
  device = gpu;
  stream_advice = "Queue all work on the current stream, or join it with an event";
  advice[Cause::changed_input] =
      "If it may overwrite that argument, name it in `mutates`, whose positions count from 0. If "
      "that is its output, have the "
      "reference change it too";
  // No Python code runs while a graph is replayed, so nothing else would notice a Ctrl-C.
  poll = [] {
    in_python([] {
      if (PyErr_CheckSignals() != 0) nb::raise_python_error();
    });
  };
}

void PythonComparison::set_allowances(const nb::list& given) {
  allowances_.clear();
  for (const nb::handle each : given) {
    Allowance& allowance = allowances_.emplace_back();
    if (nb::isinstance<nb::str>(each)) {
      allowance.precision = &precision_named(nb::cast<std::string>(each));
    } else if (!each.is_none()) {
      const auto parts = nb::cast<std::vector<double>>(each);
      allowance.tolerance = {parts[0], parts[1], parts[2]};
    }
  }
}

ArrayContest PythonComparison::contest_on(const nb::object& arguments, const nb::object& judge) {
  Arrays inputs = to_arrays(arguments.attr("exported")());
  if (any_is_on_gpu(inputs)) mark_pinned(inputs);
  const auto differentiated = nb::cast<std::vector<bool>>(arguments.attr("differentiated")());
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].has_gradient = differentiated[i];
  const auto start_late = nb::cast<std::vector<bool>>(arguments.attr("start_late")());
  const Rebuild rebuild = [gpu = device, inputs, start_late,
                           held = share(arguments)](const ArgumentCopies& copies) {
    return held->attr("rebuilt")(to_places(copies, inputs, start_late, gpu));
  };
  std::vector<Role> roles;
  for (const nb::handle may_be : arguments.attr("overwritable")()) {
    roles.push_back(nb::cast<bool>(may_be) ? Role::scratch : Role::input);
  }
  ArrayContest contest{{}, {inputs, roles, calling_reference(share(judge), rebuild), allowances_}};
  if (nb::cast<bool>(judge.attr("has_check"))) {
    contest.task.check = calling_check(share(judge), rebuild, device);
  }
  for (const auto& [variant, remark] : remarks) {
    contest.variants.push_back(
        {variant, binding(variant, share(judge), rebuild, any_is_on_gpu(inputs)), {}, remark});
  }
  return contest;
}

void PythonComparison::add_input(const std::string& title, const nb::object& arguments,
                                 const nb::object& judge, std::optional<double> bytes,
                                 double flops) {
  ArrayContest& contest = contests.emplace_back(contest_on(arguments, judge));
  contest.name = title;
  contest.task.bytes = bytes;
  contest.task.flops = flops;
  contest.task.arithmetic = arithmetic;
}

core::Results PythonComparison::run(const std::function<core::Results(Framework*)>& work) try {
  const nb::gil_scoped_release others_may_run;
  return as_stored(work(&frameworks_));
} catch (const std::exception& error) {
  std::rethrow_if_nested(error);
  throw;
}

decltype(ArrayVariant::bind) PythonComparison::binding(const std::string& variant,
                                                       const SharedObject& judge,
                                                       const Rebuild& rebuild, bool on_gpu) {
  return [=, this, is_first = std::make_shared<bool>(true)](const ArgumentCopies& copies) {
    const auto bind = [=] { return share(judge->attr("bind")(variant, rebuild(copies))); };
    return [=, this, bound = in_python(bind)](cudaStream_t /*stream*/) mutable {
      if (on_gpu) frameworks_.take_launch_error();  // Such an error is not this call's.
      auto returned = in_python([&] {
        if (variant != latest_variant_) switches_->attr("hand_to")(latest_variant_ = variant);
        if (frameworks_.is_guarding() && !lie_in(copies, *bound)) bound = bind();
        return std::make_shared<ReturnedObject>(bound, bound->attr("call")());
      });
      if (on_gpu && std::exchange(*is_first, false)) frameworks_.find_runtimes();
      if (on_gpu) check(frameworks_.take_launch_error(), "launching a kernel");
      return returned;
    };
  };
}

void bind_comparison(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const UsageError& error) {
      PyErr_SetString(PyExc_ValueError, error.what());
    }
  });
  nb::enum_<Launch>(module, "Launch")
      .value("single", Launch::single)
      .value("stream", Launch::stream)
      .value("graph", Launch::graph)
      .value("auto", Launch::automatic);
  nb::enum_<Precision>(module, "Precision")
      .value("as_given", Precision::as_given)
      .value("in_float", Precision::in_float)
      .value("in_double", Precision::in_double);
  nb::class_<PythonComparison>(module, "Comparison")
      .def(nb::init<int, std::uintptr_t, bool, const nb::object&>())
      .def_rw("name", &PythonComparison::name)
      .def_rw("paths", &PythonComparison::paths)
      .def_rw("launch", &PythonComparison::launch)
      .def_rw("cold_cache", &PythonComparison::cold_cache)
      .def_rw("measures_ceilings", &PythonComparison::measures_ceilings)
      .def_rw("remarks", &PythonComparison::remarks)
      .def_rw("arithmetic", &PythonComparison::arithmetic)
      .def_rw("command_line", &PythonComparison::command_line)
      .def("set_allowances", &PythonComparison::set_allowances)
      .def("add_input", &PythonComparison::add_input, nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg())
      .def("run", [](PythonComparison& self) {
        return self.run([&self](Framework* framework) { return compare_arrays(self, framework); });
      });
  module.def("new_stream", new_stream);
  module.def("wait_for_gpu", wait_for_gpu, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace warpgauge::python
