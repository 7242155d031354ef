#include "problem/array_problem.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "problem/array_answer.hpp"

namespace warpgauge::bench {
namespace {

std::int64_t bytes_past(const std::byte* address, std::int64_t boundary) {
  return reinterpret_cast<std::intptr_t>(address) % boundary;
}

std::string arithmetic_of(const ArrayTask& task) {
  if (!task.arithmetic.empty()) return task.arithmetic;
  for (const Array& input : task.inputs) {
    if (input.element.is_floating()) return input.element.name();
  }
  return "f32";
}

}  // namespace

core::Params params_of(const ArrayTask& task) {
  const Array& first = task.inputs.front();
  return {{"shape", fmt::to_string(fmt::join(first.extents(), "x"))},
          {"type", first.element.name()}};
}

ArrayProblem::ArrayProblem(MemorySystem& memory, ArrayTask task)
    : memory_(&memory), task_(std::move(task)), buffer_of_(task_.inputs.size()) {
  params = params_of(task_);
  items = task_.inputs.front().size();
  flops = task_.flops;
  arithmetic = arithmetic_of(task_);
  find_sources();
  for (const Source& source : sources_) add_buffer(source);

  std::int64_t elements = 0;
  for (const BufferSpec& buffer : buffers) elements += buffer.shape.size;
  for (Home& home : homes) {
    home.kept_in = memory.place_for_checks(home.memory.value_or(Memory::device), elements);
  }
}

void ArrayProblem::find_sources() {
  std::vector<std::size_t> order(task_.inputs.size());
  std::iota(order.begin(), order.end(), 0);
  const auto start_of = [&](std::size_t input) { return task_.inputs[input].footprint().data(); };
  std::ranges::stable_sort(order, {}, start_of);

  for (const std::size_t input : order) {
    const std::span<std::byte> bytes = task_.inputs[input].footprint();
    if (sources_.empty() ||
        !std::less{}(bytes.data(), std::to_address(sources_.back().bytes.end()))) {
      sources_.push_back({bytes, {input}});
      continue;
    }
    // Views of one storage count their offsets in their own types, so it starts on a boundary of
    // the widest one. That cannot reach into another page.
    constexpr std::int64_t widest_element = 16;
    Source& shared = sources_.back();
    shared.bytes = {shared.bytes.data() - bytes_past(shared.bytes.data(), widest_element),
                    std::max(std::to_address(shared.bytes.end()), std::to_address(bytes.end()))};
    shared.inputs.push_back(input);
  }
  for (Source& source : sources_) std::ranges::sort(source.inputs);
  std::ranges::sort(sources_, {}, &Source::inputs);
}

void ArrayProblem::add_buffer(const Source& source) {
  for (const std::size_t input : source.inputs) buffer_of_[input] = buffers.size();
  Array whole = task_.inputs[source.inputs.front()];
  if (!whole.is_dense() || whole.bytes() != std::ssize(source.bytes)) {
    if (std::ssize(source.bytes) % whole.element.bytes != 0) {
      whole.element = element_type(ElementInfo::Kind::unsigned_integer, 1);
    }
    whole.axes = {{std::ssize(source.bytes) / whole.element.bytes, 1}};
  }
  buffers.push_back(whole.spec(Role::input));

  // A compiler such as Triton's makes other code for another alignment.
  constexpr std::int64_t alignment = 256;
  Home& home = homes.emplace_back(Home{.shift = bytes_past(source.bytes.data(), alignment)});
  if (whole.memory != Memory::device) home.memory = whole.memory;
}

Contents ArrayProblem::callers_inputs() const {
  Contents inputs = room_for(*this, &BufferSpec::is_read);
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    memory_->transfer(kept_in(i), homes[i].memory.value_or(Memory::device),
                      {inputs.views[i].data, sources_[i].bytes.data(), buffers[i].bytes()});
  }
  return inputs;
}

Array ArrayProblem::placed(std::size_t input, const RawViews& views) const {
  const Array& original = task_.inputs[input];
  const std::size_t buffer = buffer_of_[input];
  const std::ptrdiff_t offset = original.footprint().data() - sources_[buffer].bytes.data();
  return original.moved_to(views[buffer].data + offset, kept_in(buffer));
}

ArgumentCopies ArrayProblem::arguments_in(const Buffers& copies) const {
  ArgumentCopies arguments;
  for (std::size_t input = 0; input < task_.inputs.size(); ++input) {
    const std::size_t buffer = buffer_of_[input];
    Array array = placed(input, copies.views());
    array.memory = copies[buffer].memory();
    array.owner = copies[buffer].share();
    arguments.push_back({array, buffer, {copies[buffer].data(), sources_[buffer].bytes.size()}});
  }
  return arguments;
}

Arrays ArrayProblem::input_arrays(const RawViews& inputs) const {
  Arrays arrays;
  for (std::size_t input = 0; input < task_.inputs.size(); ++input) {
    // A dimension that is broadcast holds its elements only once.
    for (Shape::Axis& axis : arrays.emplace_back(placed(input, inputs)).axes) {
      if (axis.stride == 0) axis.extent = std::min<std::int64_t>(axis.extent, 1);
    }
  }
  return arrays;
}

ArgumentCopies ArrayProblem::arguments_for(const RawViews& inputs) const {
  Buffers copies(*memory_, Memory::device, *this);
  copies.load(inputs);
  return arguments_in(copies);
}

Arrays ArrayProblem::kept(const Arrays& returned) const {
  std::int64_t elements = 0;
  for (const Array& output : returned) elements += output.size();
  Arrays copies;
  for (const Array& output : returned) {
    copies.push_back(
        snapshot(*memory_, output, memory_->place_for_checks(output.memory, elements)));
  }
  return copies;
}

ReferenceIn ArrayProblem::reference() const {
  return [this](Precision precision, const RawViews& inputs) {
    return kept(task_.reference(arguments_for(inputs), precision));
  };
}

std::unique_ptr<Answer> ArrayProblem::solve(const RawViews& inputs,
                                            const GpuTraits* /*gpu*/) const {
  return std::make_unique<ArrayAnswer>(*this, inputs);
}

}  // namespace warpgauge::bench
