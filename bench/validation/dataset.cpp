#include "validation/dataset.hpp"

#include "gpu/memory_system.hpp"
#include "gpu/nvtx.hpp"
#include "validation/float_faults.hpp"

namespace warpgauge::bench {
namespace {

/// `first` is the input whose constants a fresh one keeps, or null.
HostCopies make_inputs(const Problem& problem, std::uint64_t seed, const RawViews* first) {
  const NvtxRange range("generate");
  HostCopies inputs(problem, &BufferSpec::is_read);
  Random random(seed);
  if (problem.from_file && first == nullptr) {
    problem.read_input(inputs.views(), random);
  } else {
    problem.generate(inputs.views(), random);
  }
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    if (first == nullptr || !problem.buffers[i].shape.is_constant) continue;
    copy_on_host({inputs.views()[i].data, (*first)[i].data, problem.buffers[i].bytes()});
  }
  return inputs;
}

}  // namespace

Dataset::Dataset(const Referee& referee, std::uint64_t seed, const Hardness& hardness)
    : Dataset(
          referee,
          hardened(make_inputs(*referee.problem, seed, nullptr), *referee.problem, seed, hardness),
          hardness.stress) {
  if (stress_ == Stress::ties && !outputs_are_finite(*referee.problem, answer())) {
    throw Unsupported("the reference has no finite answer for this input");
  }
}

Dataset::Dataset(const Dataset& first, std::uint64_t seed)
    : Dataset(first.referee_, make_inputs(*first.referee_.problem, seed, &first.inputs()),
              Stress::none) {}

Dataset::Dataset(const Referee& referee, HostCopies inputs, Stress stress)
    : referee_(referee),
      stress_(stress),
      inputs_(std::move(inputs)),
      answer_(referee, inputs_.views()),
      expected_(referee.problem->expect(answer_.views())) {
  if (referee.problem->derives_tolerance) derived_.emplace(referee, inputs_.views(), answer_);
}

Traffic Dataset::traffic() const {
  Traffic traffic;
  for (std::size_t i = 0; i < answer().size(); ++i) {
    const BufferSpec& spec = referee_.problem->buffers[i];
    const std::int64_t elements = spec.has_padding() ? spec.indexed_elements() : answer()[i].size;
    const auto bytes = static_cast<double>(elements * spec.element_bytes);
    if (spec.is_read()) traffic.read += bytes;
    if (spec.is_written()) traffic.written += bytes;
  }
  return referee_.problem->traffic.value_or(traffic);
}

void Dataset::check(const RawViews& got, Checker& checker) const {
  if (derived_) {
    derived_->check(got, checker);
  } else {
    referee_.problem->check(got, answer(), expected_, checker);
  }
}

void Dataset::describe(core::Row& row) const {
  if (referee_.gpu != nullptr) row.reference = "gpu_reference";
  if (derived_) row.tolerance = derived_->absolute_tolerance();
}

}  // namespace warpgauge::bench
