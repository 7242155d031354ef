#include "trial/inspector.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "problem/diagnosis.hpp"
#include "problem/scans.hpp"
#include "problem/slack.hpp"
#include "warpgauge/detail/chunking.hpp"

namespace warpgauge::bench {
namespace {

constexpr std::int64_t readback_bytes = 256 << 20;

}  // namespace

Accuracy Inspector::check_outputs(Path& path, const Arrays& outputs, const Dataset& data,
                                  Judging judging) {
  if (const auto overrun = path.overrun()) throw WrongResult(*overrun, Cause::out_of_bounds);

  const Arrays& answer = data.answer().outputs();
  latest_.resize(outputs.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    Array valid = outputs[i];
    // A buffer of the problem's may be longer than the answer in it.
    if (path.setup().framework == nullptr) valid.axes = answer[i].axes;
    const Memory memory = i < answer.size() ? answer[i].memory : Memory::pageable;
    latest_[i] = snapshot(*memory_, valid, memory, latest_[i]);
  }

  if (memory_->exact()) judging.poison.reset();
  judging.precision = path.options().tolerance;
  judging.keeps_ties = data.demand() == Demand::same_ties;
  judging.slacks = data.slacks();
  for (const Array& output : answer) {
    if (data.demand() != Demand::right_reals || output.element.is_floating()) continue;
    judging.slacks[output.name].is_open = true;
  }
  if (data.demand() == Demand::nans) {
    require_nans(data, latest_);
  } else if (data.demand() == Demand::finite) {
    data.answer().check_finite(latest_, judging);
  } else {
    return data.answer().check(latest_, judging);
  }
  return {};
}

void Inspector::check_inputs(const Path& path, const Dataset& data) {
  for (std::size_t i = 0; i < data.problem().buffers.size(); ++i) {
    const BufferSpec& spec = data.problem().buffers[i];
    if (spec.is_restored()) check_around_writable_parts(i, path.working_buffers(), data);
    if (spec.role != Role::input) continue;
    for (const PathLane& lane : path.lanes()) {
      if (!lane.working) {
        check_input(i, path.caller(), {0, spec.shape.size}, data);
      } else if (!pipelining::is_shared(spec) || &lane == &path.lanes().front()) {
        check_input(i, *lane.working, spec.elements_for(lane.last_items), data);
      }
    }
  }
}

void Inspector::check_input(std::size_t buffer, const Buffers& copy, Range elements,
                            const Dataset& data) {
  const BufferSpec& spec = data.problem().buffers[buffer];
  const Array original = flat_array(spec, data.inputs()[buffer], data.problem().kept_in(buffer));
  const Array now = flat_array(spec, copy.views()[buffer], copy[buffer].memory());
  const std::int64_t most_at_once = ceil_div(readback_bytes, spec.element_bytes);
  for (std::int64_t at = 0; at < elements.count; at += most_at_once) {
    const std::int64_t count = std::min(most_at_once, elements.count - at);
    const std::optional<std::int64_t> byte = first_different_byte(
        original.part({elements.first + at, count}), within_reach(now.part({at, count}), original));
    if (!byte) continue;
    const std::int64_t position = elements.first + at + *byte / spec.element_bytes;
    throw WrongResult(fmt::format("{}: the variant changed this input, first at {}", spec.name,
                                  position_text(spec, position)),
                      Cause::changed_input);
  }
}

void Inspector::check_around_writable_parts(std::size_t buffer, const Buffers& copy,
                                            const Dataset& data) {
  const Arrays parts = data.problem().writable_parts(buffer, data.inputs());
  if (parts.empty()) return;
  const BufferSpec& spec = data.problem().buffers[buffer];
  const Array original = flat_array(spec, data.inputs()[buffer], data.problem().kept_in(buffer));
  const Array undone = snapshot(
      *memory_, flat_array(spec, copy.views()[buffer], copy[buffer].memory()), original.memory);
  for (const Array& part : parts) {
    const std::ptrdiff_t offset = part.footprint().data() - original.data;
    store(densely(part), part.moved_to(undone.data + offset, undone.memory));
  }
  if (const std::optional<std::int64_t> byte = first_different_byte(original, undone)) {
    throw WrongResult(
        fmt::format("{}: written outside its own elements, first at element {} of the memory that "
                    "it shares or strides over",
                    parts.front().name, *byte / spec.element_bytes),
        Cause::out_of_bounds);
  }
}

Array Inspector::within_reach(const Array& part, const Array& original) {
  if (part.memory != Memory::device || original.memory == Memory::device) return part;
  if (readback_size_ < part.bytes()) {
    readback_ = allocate_pageable(part.bytes());
    readback_size_ = part.bytes();
  }
  memory_->read(Memory::device, {readback_.get(), part.data, part.bytes()});
  return part.moved_to(readback_.get(), Memory::pageable);
}

}  // namespace warpgauge::bench
