#include "trial/inspector.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "problem/diagnosis.hpp"
#include "warpgauge/detail/chunking.hpp"

namespace warpgauge::bench {
namespace {

constexpr std::int64_t readback_bytes = 256 << 20;

}  // namespace

double Inspector::check_outputs(Path& path, const Arrays& outputs, const Dataset& data,
                                unsigned char poison) {
  const bool is_magnified = data.demand() == Demand::finite;
  if (const auto overrun = path.overrun()) {
    // A kernel may index with its input, and so rely on the range that the generator has.
    if (is_magnified) throw Unsupported(outside_domain + *overrun);
    throw WrongResult(*overrun, Cause::out_of_bounds);
  }

  latest_.resize(outputs.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    Array valid = outputs[i];
    // A buffer of the problem's may be longer than the answer in it.
    if (path.setup().framework == nullptr) valid.axes = data.answer().outputs()[i].axes;
    latest_[i] = download(*memory_, valid, latest_[i]);
  }
  return data.answer().check(
      latest_, {memory_->exact() ? std::nullopt : std::optional(poison), is_magnified});
}

void Inspector::check_inputs(const Path& path, const Dataset& data) {
  for (std::size_t i = 0; i < data.problem().buffers.size(); ++i) {
    const BufferSpec& spec = data.problem().buffers[i];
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
  const std::byte* original = data.inputs()[buffer].data + elements.first * spec.element_bytes;
  const std::int64_t bytes = elements.count * spec.element_bytes;
  for (std::int64_t at = 0; at < bytes; at += readback_bytes) {
    const std::int64_t length = std::min(readback_bytes, bytes - at);
    const std::byte* now = copy.views()[buffer].data + at;
    if (copy[buffer].memory() == Memory::device) {
      if (!readback_) {
        const auto& largest = std::ranges::max(data.problem().buffers, {}, &BufferSpec::bytes);
        readback_ = allocate_pageable(std::min(readback_bytes, largest.bytes()));
      }
      memory_->read(Memory::device, {readback_.get(), now, length});
      now = readback_.get();
    }
    if (same_bytes(now, original + at, length)) continue;
    const std::int64_t byte = at + (std::mismatch(now, now + length, original + at).first - now);
    throw WrongResult(fmt::format("{}: the variant changed this input, first at {}", spec.name,
                                  position_text(spec, elements.first + byte / spec.element_bytes)),
                      Cause::changed_input);
  }
}

}  // namespace warpgauge::bench
