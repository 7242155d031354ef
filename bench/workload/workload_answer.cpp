#include "workload/workload_answer.hpp"

#include <cstring>

#include <fmt/format.h>

#include "gpu/nvtx.hpp"
#include "problem/case_failure.hpp"
#include "problem/diagnosis.hpp"
#include "problem/float_faults.hpp"

namespace warpgauge::bench {
namespace {

/// Runs the GPU reference on device copies of `views`, and brings its outputs back.
void refer_to_gpu(const WorkloadReference& source, const RawViews& views, bool in_double) {
  const std::vector<BufferSpec>& buffers = source.problem->buffers;
  const Stream stream;
  std::vector<std::shared_ptr<std::byte>> memory;
  RawViews on_device;
  for (std::size_t i = 0; i < views.size(); ++i) {
    memory.push_back(allocate_device(buffers[i].bytes()));
    on_device.push_back({memory.back().get(), views[i].size});
    queue_copy({on_device[i].data, views[i].data, buffers[i].bytes()}, stream.get());
  }
  Arena arena(allocate_device);
  Context<Device> context({0, source.problem->items}, arena, stream.get(), *source.gpu);
  source.problem->gpu_reference_in(in_double, on_device, context);
  check(cudaGetLastError(), "launching the GPU reference");
  for (std::size_t i = 0; i < views.size(); ++i) {
    if (!buffers[i].is_written()) continue;
    queue_copy({views[i].data, on_device[i].data, buffers[i].bytes()}, stream.get());
  }
  stream.synchronize();
}

/// The outputs other than counts, dense and with their dimensions.
Arrays shaped_outputs(const Problem& problem, const Contents& contents) {
  const auto keeper = std::make_shared<Contents>(contents);
  Arrays outputs;
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    if (!spec.is_written() || spec.is_count) continue;
    Array output = flat_array(spec, contents.views[i]);
    output.owner = keeper;
    if (spec.count_buffer < 0) output.axes = spec.axes();
    outputs.push_back(densely(output));
  }
  return outputs;
}

/// `in_double` is the answer that the reference has already given.
Yardstick yardstick_for(const WorkloadReference& source, const RawViews& inputs,
                        const Contents& in_double) {
  const WorkloadProblem& problem = *source.problem;
  const bool works_in_double = problem.arithmetic == "f64";
  const auto reference = [source, works_in_double](Precision precision, const RawViews& nearby) {
    source.problem->check_input(nearby);
    const bool is_wide =
        precision == Precision::as_given ? works_in_double : precision == Precision::in_double;
    return shaped_outputs(*source.problem, run_reference(source, nearby, is_wide));
  };
  const Arrays exact = shaped_outputs(problem, in_double);
  if (!problem.reference_has_real) return {problem, inputs, reference, {exact, exact, exact, true}};
  const Arrays in_float = shaped_outputs(problem, run_reference(source, inputs, false));
  // What float makes of a double is no right answer, and nor is another count.
  Arrays as_given = exact;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    if (!works_in_double && in_float[i].size() == exact[i].size()) as_given[i] = in_float[i];
  }
  return {problem, inputs, reference, {as_given, in_float, exact}};
}

}  // namespace

Contents run_reference(const WorkloadReference& source, const RawViews& inputs, bool in_double) {
  Contents answer = room_for(*source.problem, &BufferSpec::is_written);
  RawViews& views = answer.views;
  const NvtxRange range("reference");
  const std::vector<BufferSpec>& buffers = source.problem->buffers;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const BufferSpec& spec = buffers[i];
    if (spec.role == Role::input) views[i] = inputs[i];
    if (spec.role == Role::in_out) copy_on_host({views[i].data, inputs[i].data, spec.bytes()});
    // A reference that forgets its count is then refused below.
    if (spec.is_count) MemorySystem::fill(Memory::pageable, views[i].data, spec.bytes(), 0xff);
  }
  if (source.gpu != nullptr) {
    refer_to_gpu(source, views, in_double);
  } else {
    source.problem->reference_in(in_double, views);
  }

  for (std::size_t i = 0; i < views.size(); ++i) {
    const BufferSpec& spec = buffers[i];
    if (spec.count_buffer < 0) continue;
    views[i].size = views[spec.count_buffer].as<std::int64_t>()[0];
    if (views[i].size < 0 || views[i].size > spec.shape.size) {
      throw UsageError(fmt::format("the reference gave '{}' a count of {}, of at most {}",
                                   spec.name, views[i].size, spec.shape.size));
    }
  }
  return answer;
}

Arrays written_among(const Problem& problem, const RawViews& views) {
  Arrays outputs;
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    if (spec.is_written()) outputs.push_back(flat_array(spec, views[i]));
  }
  return outputs;
}

RawViews with_outputs(const Problem& problem, RawViews inputs, const Arrays& outputs) {
  auto output = outputs.begin();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!problem.buffers[i].is_written()) continue;
    inputs[i] = {output->data, output->size()};
    ++output;
  }
  return inputs;
}

WorkloadAnswer::WorkloadAnswer(const WorkloadReference& source, const RawViews& inputs)
    : source_(source),
      inputs_(inputs),
      want_(run_reference(source, inputs)),
      outputs_(written_among(*source.problem, want_.views)),
      expected_(source.problem->expect(want_.views)) {
  if (source.problem->derives_tolerance) yardstick_ = yardstick_for(source, inputs, want_);
}

RawViews WorkloadAnswer::views_of(const Arrays& got, const Judging& judging) const {
  const std::vector<BufferSpec>& buffers = source_.problem->buffers;
  RawViews views = with_outputs(*source_.problem, want_.views, got);
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].is_written() && buffers[i].has_padding()) {
      check_padding(i, views[i], judging.poison);
    }
  }
  return views;
}

Accuracy WorkloadAnswer::check(const Arrays& got, const Judging& judging) {
  const WorkloadProblem& problem = *source_.problem;
  if (!judging.precision.empty() && !yardstick_) {
    throw UsageError(
        fmt::format("a variant has the tolerance \"{}\", which needs a derived one: a reference "
                    "with a `Real` or derived_tolerance, and no check()",
                    judging.precision));
  }
  const RawViews views = views_of(got, judging);
  Checker checker(judging.poison);
  bool has_right_lengths = true;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    if (spec.is_count) checker.exact_elements(elements_of(spec, views[i]), want_.views[i].data);
    if (spec.is_written() && views[i].size != want_.views[i].size) has_right_lengths = false;
  }
  if (has_right_lengths && !yardstick_) problem.check(views, want_.views, expected_, checker);
  if (!checker.passed()) {
    const bool is_unwritten = checker.findings().front().unwritten.count > 0;
    std::string hint = small_error_hint(problem.buffers, views, want_.views);
    if (!hint.empty() && problem.demands_same_bits) {
      hint =
          ". The errors are small, but the workload demands the reference's very bits. To allow "
          "for rounding, add to it: static constexpr bool derived_tolerance = true;";
    }
    throw WrongResult(diagnose(checker, problem.buffers, views) + hint,
                      is_unwritten ? Cause::unwritten : Cause::wrong_value);
  }
  if (!yardstick_) return {.error_share = checker.error_share()};

  const Arrays outputs = shaped_outputs(problem, {views, {}});
  const Allowance allowance{judging.precision.empty() ? nullptr
                                                      : &precision_named(judging.precision)};
  return yardstick_->check(outputs, std::vector(outputs.size(), allowance), judging);
}

void WorkloadAnswer::check_finite(const Arrays& got, const Judging& judging) {
  require_finite(shaped_outputs(*source_.problem, {views_of(got, judging), {}}),
                 shaped_outputs(*source_.problem, want_), judging.poison);
}

/// A variant must leave the padding of a strided output alone. It then gets the answer's padding,
/// so that a check can compare the two buffers whole.
void WorkloadAnswer::check_padding(std::size_t buffer, RawView got,
                                   std::optional<unsigned char> poison) const {
  const BufferSpec& spec = source_.problem->buffers[buffer];
  std::vector<char> is_indexed(spec.shape.size);
  spec.for_each_element([&](std::int64_t, std::int64_t element) { is_indexed[element] = 1; });
  const std::int64_t bytes = spec.element_bytes;
  const std::vector poisoned(bytes, std::byte{poison.value_or(0)});
  for (std::int64_t i = 0; i < spec.shape.size; ++i) {
    if (is_indexed[i] != 0) continue;
    const std::byte* before = spec.is_read() ? inputs_[buffer].data + i * bytes : poisoned.data();
    if (poison && std::memcmp(got.data + i * bytes, before, bytes) != 0) {
      throw WrongResult(fmt::format("{}: written in the padding that its strides leave, first at "
                                    "element {} of the buffer",
                                    spec.name, i),
                        Cause::out_of_bounds);
    }
    std::memcpy(got.data + i * bytes, want_.views[buffer].data + i * bytes, bytes);
  }
}

Traffic WorkloadAnswer::traffic(const Arrays& /*got*/) const {
  Traffic traffic;
  for (std::size_t i = 0; i < want_.views.size(); ++i) {
    const BufferSpec& spec = source_.problem->buffers[i];
    const std::int64_t elements =
        spec.has_padding() ? spec.indexed_elements() : want_.views[i].size;
    const auto bytes = static_cast<double>(elements * spec.element_bytes);
    if (spec.is_read()) traffic.read += bytes;
    if (spec.is_written()) traffic.written += bytes;
  }
  return source_.problem->traffic.value_or(traffic);
}

}  // namespace warpgauge::bench
