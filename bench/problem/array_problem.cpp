#include "problem/array_problem.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpu/gpu_timer.hpp"
#include "problem/array_answer.hpp"

namespace warpgauge::bench {
namespace {

std::int64_t bytes_past(const std::byte* address, std::int64_t boundary) {
  return reinterpret_cast<std::intptr_t>(address) % boundary;
}

std::string arithmetic_of(const ArrayTask& task) {
  if (!task.arithmetic.empty()) return task.arithmetic;
  for (const Array& input : task.inputs()) {
    if (input.element.is_floating()) return input.element.name();
  }
  return "f32";
}

}  // namespace

Arrays ArrayTask::inputs() const {
  Arrays read;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (roles[i] != Role::output) read.push_back(arguments[i]);
  }
  return read;
}

bool ArrayTask::is_on_gpu() const {
  if (variants_memory) return variants_memory == Memory::device;
  return std::ranges::count(arguments, Memory::device, &Array::memory) > 0;
}

core::Params params_of(const ArrayTask& task) {
  const Array& first = task.arguments.front();
  return {{"shape", fmt::to_string(fmt::join(first.extents(), "x"))},
          {"type", first.element.name()}};
}

ArrayProblem::ArrayProblem(MemorySystem& memory, ArrayTask task)
    : memory_(&memory), task_(std::move(task)), buffer_of_(task_.arguments.size()) {
  params = params_of(task_);
  items = task_.arguments.front().size();
  size_params = {"shape"};
  states_traffic = task_.bytes.has_value();
  flops = task_.flops;
  arithmetic = arithmetic_of(task_);
  find_sources();
  for (const Source& source : sources_) add_buffer(source);

  std::int64_t elements = 0;
  for (const BufferSpec& buffer : buffers) elements += buffer.shape.size;
  for (Home& home : homes) {
    home.kept_in = memory.place_for_checks(
        home.memory.value_or(task_.variants_memory.value_or(Memory::device)), elements);
  }
}

void ArrayProblem::find_sources() {
  std::vector<std::size_t> order(task_.arguments.size());
  std::iota(order.begin(), order.end(), 0);
  const auto start_of = [&](std::size_t argument) {
    return task_.arguments[argument].footprint().data();
  };
  std::ranges::stable_sort(order, {}, start_of);

  for (const std::size_t argument : order) {
    const std::span<std::byte> bytes = task_.arguments[argument].footprint();
    if (sources_.empty() ||
        !std::less{}(bytes.data(), std::to_address(sources_.back().bytes.end()))) {
      sources_.push_back({bytes, {argument}});
      continue;
    }
    // Views of one storage count their offsets in their own types, so it starts on a boundary of
    // the widest one. That cannot reach into another page.
    constexpr std::int64_t widest_element = 16;
    Source& shared = sources_.back();
    shared.bytes = {shared.bytes.data() - bytes_past(shared.bytes.data(), widest_element),
                    std::max(std::to_address(shared.bytes.end()), std::to_address(bytes.end()))};
    shared.arguments.push_back(argument);
  }
  for (Source& source : sources_) std::ranges::sort(source.arguments);
  std::ranges::sort(sources_, {}, &Source::arguments);
}

void ArrayProblem::add_buffer(const Source& source) {
  for (const std::size_t argument : source.arguments) buffer_of_[argument] = buffers.size();
  Array whole = task_.arguments[source.arguments.front()];
  if (!whole.is_dense() || whole.bytes() != std::ssize(source.bytes)) {
    if (std::ssize(source.bytes) % whole.element.bytes != 0) {
      whole.element = element_type(ElementInfo::Kind::unsigned_integer, 1);
    }
    whole.axes = {{std::ssize(source.bytes) / whole.element.bytes, 1}};
  }
  buffers.push_back(whole.spec(role_of(source)));
  Home& home = homes.emplace_back();
  const bool is_on_host = whole.memory != Memory::device;
  // An array that is taken to the GPU is aligned as the caller's own upload would be.
  if (is_on_host && task_.variants_memory == Memory::device) return;

  // A compiler such as Triton's makes other code for another alignment.
  constexpr std::int64_t alignment = 256;
  home.shift = bytes_past(source.bytes.data(), alignment);
  if (is_on_host && !task_.variants_memory) home.memory = whole.memory;
}

Role ArrayProblem::role_of(const Source& source) const {
  for (const Role role : {Role::output, Role::in_out, Role::scratch}) {
    const auto has_it = [&](std::size_t argument) { return task_.roles[argument] == role; };
    if (std::ranges::any_of(source.arguments, has_it)) return role;
  }
  return Role::input;
}

bool ArrayProblem::fills_its_buffer(std::size_t argument) const {
  const Source& source = sources_[buffer_of_[argument]];
  return source.arguments.size() == 1 &&
         task_.arguments[argument].bytes() == std::ssize(source.bytes);
}

Contents ArrayProblem::callers_inputs() const {
  Contents inputs = room_for(*this, &BufferSpec::is_read);
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    if (!buffers[i].is_read()) continue;
    memory_->transfer(kept_in(i), task_.arguments[sources_[i].arguments.front()].memory,
                      {inputs.views[i].data, sources_[i].bytes.data(), buffers[i].bytes()});
  }
  return inputs;
}

Array ArrayProblem::placed(std::size_t argument, const RawViews& inputs) const {
  const Array& original = task_.arguments[argument];
  const std::size_t buffer = buffer_of_[argument];
  const std::ptrdiff_t offset = original.footprint().data() - sources_[buffer].bytes.data();
  return original.moved_to(inputs[buffer].data + offset, kept_in(buffer));
}

ArgumentCopies ArrayProblem::arguments_in(const Buffers& copies) const {
  ArgumentCopies arguments;
  for (std::size_t argument = 0; argument < task_.arguments.size(); ++argument) {
    const std::size_t buffer = buffer_of_[argument];
    Array array = placed(argument, copies.views());
    array.memory = copies[buffer].memory();
    array.owner = copies[buffer].share();
    arguments.push_back({array,
                         buffer,
                         {copies[buffer].data(), sources_[buffer].bytes.size()},
                         task_.roles[argument]});
  }
  return arguments;
}

Arrays ArrayProblem::input_arrays(const RawViews& inputs) const {
  Arrays arrays;
  for (std::size_t argument = 0; argument < task_.arguments.size(); ++argument) {
    if (task_.roles[argument] == Role::output) continue;
    // A dimension that is broadcast holds its elements only once.
    for (Shape::Axis& axis : arrays.emplace_back(placed(argument, inputs)).axes) {
      if (axis.stride == 0) axis.extent = std::min<std::int64_t>(axis.extent, 1);
    }
  }
  return arrays;
}

Arrays ArrayProblem::writable_parts(std::size_t buffer, const RawViews& inputs) const {
  Arrays parts;
  for (const std::size_t argument : sources_[buffer].arguments) {
    if (task_.roles[argument] == Role::input || fills_its_buffer(argument)) continue;
    parts.push_back(placed(argument, inputs));
  }
  return parts;
}

Buffers ArrayProblem::buffers_for_reference(const RawViews& inputs) const {
  Buffers copies(*memory_, task_.reference_memory, *this);
  copies.load(inputs);
  copies.restore();
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (!buffers[i].is_read())
      MemorySystem::fill(copies[i].memory(), copies[i].data(), copies[i].bytes(), 0);
  }
  return copies;
}

ArgumentCopies ArrayProblem::arguments_for(const RawViews& inputs) const {
  return arguments_in(buffers_for_reference(inputs));
}

Arrays ArrayProblem::run_reference(const Buffers& copies) const {
  Arrays returned = task_.reference(arguments_in(copies), Precision::as_given);
  if (task_.is_on_gpu()) drain_device();
  std::vector<Guarded> guarded;
  copies.list_guarded(guarded);
  if (const std::optional<std::string> overrun = first_overrun(*memory_, guarded)) {
    throw UsageError("the reference does not keep to the extents of " + *overrun);
  }
  return returned;
}

Arrays ArrayProblem::kept(const Arrays& returned) const {
  std::int64_t elements = 0;
  for (const Array& output : returned) elements += output.size();
  Arrays copies;
  for (const Array& output : returned) {
    const Memory judged_in = task_.variants_memory.value_or(output.memory);
    copies.push_back(snapshot(*memory_, output, memory_->place_for_checks(judged_in, elements)));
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
