#include "validation/inspector.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "validation/case_failure.hpp"
#include "validation/diagnosis.hpp"
#include "validation/float_faults.hpp"
#include "warpgauge/kernels/pipeline/chunking.hpp"

namespace warpgauge::bench {
namespace {

constexpr std::int64_t readback_bytes = 256 << 20;

}  // namespace

Inspector::Inspector(MemorySystem& memory, const Problem& problem)
    : memory_(&memory), problem_(&problem), outputs_(problem, &BufferSpec::is_written) {}

double Inspector::check_outputs(const Path& path, const Dataset& data, unsigned char poison) {
  if (const auto overrun = path.overrun()) {
    // A kernel may index with its input, and so rely on the range that the generator has.
    if (data.is_magnified()) throw Unsupported(outside_domain + *overrun);
    throw WrongResult(*overrun, Symptom::out_of_bounds);
  }

  RawViews& got = latest_ = data.answer();
  Checker checker(memory_->exact() ? std::nullopt : std::optional(poison));
  for (std::size_t i = 0; i < got.size(); ++i) {
    const BufferSpec& spec = problem_->buffers[i];
    if (!spec.is_written()) continue;
    got[i].data = outputs_.views()[i].data;
    memory_->read(path.caller().memory(),
                  {got[i].data, path.caller().views()[i].data, got[i].size * spec.element_bytes});
    if (spec.has_padding()) check_padding(i, data, poison);
    if (spec.is_count) checker.exact_elements(elements_of(spec, got[i]), data.answer()[i].data);
  }
  if (data.is_magnified()) {
    require_finite(*problem_, got, data.answer(), poison);
    return 0;
  }
  data.check(got, checker);
  if (checker.passed()) return checker.error_share();
  const bool is_unwritten = checker.findings().front().unwritten.count > 0;
  throw WrongResult(
      diagnose(checker, *problem_, got) + precision_hint(*problem_, got, data.answer()),
      is_unwritten ? Symptom::unwritten : Symptom::wrong_value);
}

/// A variant must leave the padding of a strided output alone. It then gets the answer's padding,
/// so that a check can compare the two buffers whole.
void Inspector::check_padding(std::size_t buffer, const Dataset& data, unsigned char poison) const {
  const BufferSpec& spec = problem_->buffers[buffer];
  std::vector<char> is_indexed(spec.shape.size);
  spec.for_each_element([&](std::int64_t, std::int64_t element) { is_indexed[element] = 1; });
  const std::int64_t bytes = spec.element_bytes;
  const std::vector poisoned(bytes, std::byte{poison});
  for (std::int64_t i = 0; i < spec.shape.size; ++i) {
    if (is_indexed[i] != 0) continue;
    std::byte* got = latest_[buffer].data + i * bytes;
    const std::byte* before =
        spec.is_read() ? data.inputs()[buffer].data + i * bytes : poisoned.data();
    if (!memory_->exact() && std::memcmp(got, before, bytes) != 0) {
      throw WrongResult(fmt::format("{}: written in the padding that its strides leave, first at "
                                    "element {} of the buffer",
                                    spec.name, i),
                        Symptom::out_of_bounds);
    }
    std::memcpy(got, data.answer()[buffer].data + i * bytes, bytes);
  }
}

void Inspector::check_inputs(const Path& path, const Dataset& data) {
  for (std::size_t i = 0; i < problem_->buffers.size(); ++i) {
    const BufferSpec& spec = problem_->buffers[i];
    if (spec.role != Role::input) continue;
    for (const Lane& lane : path.lanes()) {
      if (!lane.working) {
        check_input(i, path.caller(), {0, spec.shape.size}, data);
      } else if (!pipelining::is_shared(spec) || &lane == &path.lanes().front()) {
        check_input(i, *lane.working, spec.elements_for(lane.last_items), data);
      }
    }
  }
}

void Inspector::check_input(std::size_t buffer, const BufferSet& copy, Range elements,
                            const Dataset& data) {
  const BufferSpec& spec = problem_->buffers[buffer];
  const std::byte* original = data.inputs()[buffer].data + elements.first * spec.element_bytes;
  const std::int64_t bytes = elements.count * spec.element_bytes;
  for (std::int64_t at = 0; at < bytes; at += readback_bytes) {
    const std::int64_t length = std::min(readback_bytes, bytes - at);
    const std::byte* now = copy.views()[buffer].data + at;
    if (copy.memory() == Memory::device) {
      if (!readback_) {
        const auto& largest = std::ranges::max(problem_->buffers, {}, &BufferSpec::bytes);
        readback_ = allocate_pageable(std::min(readback_bytes, largest.bytes()));
      }
      memory_->read(Memory::device, {readback_.get(), now, length});
      now = readback_.get();
    }
    if (same_bytes(now, original + at, length)) continue;
    const std::int64_t byte = at + (std::mismatch(now, now + length, original + at).first - now);
    throw WrongResult(fmt::format("{}: the variant changed this input, first at {}", spec.name,
                                  position_text(spec, elements.first + byte / spec.element_bytes)),
                      Symptom::changed_input);
  }
}

}  // namespace warpgauge::bench
