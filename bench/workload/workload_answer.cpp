#include "workload/workload_answer.hpp"

#include <cstring>

#include <fmt/format.h>

#include "gpu/nvtx.hpp"
#include "problem/case_failure.hpp"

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

}  // namespace

HostCopies run_reference(const WorkloadReference& source, const RawViews& inputs, bool in_double) {
  HostCopies answer = host_copies(*source.problem, &BufferSpec::is_written);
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
      expected_(source.problem->expect(want_.views)) {
  const WorkloadProblem& problem = *source.problem;
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    if (spec.is_written()) outputs_.push_back(flat_array(spec, want_.views[i]));
  }
  if (!problem.derives_tolerance) return;
  derived_.emplace(problem, problem.buffers, std::bind_front(run_reference, source), inputs,
                   want_.views);
}

double WorkloadAnswer::check(const Arrays& got, const Judging& judging) {
  const std::vector<BufferSpec>& buffers = source_.problem->buffers;
  const RawViews views = with_outputs(*source_.problem, want_.views, got);
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].is_written() && buffers[i].has_padding()) {
      check_padding(i, views[i], judging.poison);
    }
  }
  return judge(buffers, views, want_.views, judging,
               [&](Checker& checker) { compare(views, checker); });
}

void WorkloadAnswer::compare(const RawViews& got, Checker& checker) {
  const WorkloadProblem& problem = *source_.problem;
  bool has_right_lengths = true;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    if (spec.is_count) checker.exact_elements(elements_of(spec, got[i]), want_.views[i].data);
    if (spec.is_written() && got[i].size != want_.views[i].size) has_right_lengths = false;
  }
  if (!has_right_lengths) return;
  if (derived_) return derived_->check(got, checker);
  problem.check(got, want_.views, expected_, checker);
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

void WorkloadAnswer::describe(core::Row& row) const {
  if (source_.gpu != nullptr) row.reference = "gpu_reference";
  if (derived_) row.tolerance = derived_->absolute_tolerance();
}

}  // namespace warpgauge::bench
