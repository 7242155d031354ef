#include "problem/array.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "gpu/gpu_timer.hpp"
#include "problem/changes.hpp"
#include "problem/scans.hpp"
#include "warpgauge/reference/element.hpp"

namespace warpgauge::bench {
namespace {

template <class... Types>
std::vector<ElementInfo> element_infos() {
  return {detail::element_info<Types>()...};
}

bool same_type(const ElementInfo& first, const ElementInfo& second) {
  return first.kind == second.kind && first.bytes == second.bytes;
}

bool is_there(const Array& array, Memory memory) {
  return (array.memory == Memory::device) == (memory == Memory::device);
}

Array empty_in(Memory memory, const Array& array, const ElementInfo& element) {
  const std::shared_ptr<std::byte> room = allocate_in(memory, array.size() * element.bytes);
  return {.name = array.name,
          .data = room.get(),
          .element = element,
          .axes = array.axes.empty() ? array.axes : Shape::of(array.extents()).axes,
          .memory = memory == Memory::device ? memory : Memory::pageable,
          .owner = room};
}

}  // namespace

ElementInfo element_type(ElementInfo::Kind kind, std::int64_t bytes) {
  static const auto known =
      element_infos<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                    std::uint16_t, std::uint32_t, std::uint64_t, __nv_fp8_e4m3, __nv_fp8_e5m2,
                    __half, __nv_bfloat16, float, double>();
  for (const ElementInfo& element : known) {
    if (element.kind == kind && element.bytes == bytes) return element;
  }
  return {.bytes = bytes};
}

std::vector<std::int64_t> Array::extents() const {
  std::vector<std::int64_t> all(axes.size());
  std::ranges::transform(axes, all.begin(), &Shape::Axis::extent);
  return all;
}

std::int64_t Array::size() const {
  std::int64_t elements = 1;
  for (const Shape::Axis& axis : axes) {
    elements *= axis.extent;
  }
  return elements;
}

bool Array::is_dense() const {
  std::int64_t dense_stride = 1;
  for (const Shape::Axis& axis : std::views::reverse(axes)) {
    if (axis.extent != 1 && axis.stride != dense_stride) return size() == 0;
    dense_stride *= axis.extent;
  }
  return true;
}

std::span<std::byte> Array::footprint() const {
  if (size() == 0) return {data, data};
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  for (const Shape::Axis& axis : axes) {
    const std::int64_t reach = (axis.extent - 1) * axis.stride;
    lowest += std::min<std::int64_t>(reach, 0);
    highest += std::max<std::int64_t>(reach, 0);
  }
  return {data + lowest * element.bytes, data + (highest + 1) * element.bytes};
}

Array Array::moved_to(std::byte* start, Memory kind, std::shared_ptr<void> keeper) const {
  return {name,        start + (data - footprint().data()), element, axes, kind, std::move(keeper),
          has_gradient};
}

Array Array::part(Range elements) const {
  return {name, at(elements.first), element, {{elements.count, 1}}, memory, owner};
}

long double Array::exact_at(std::int64_t index) const {
  if (element.is_floating()) return real_at(index);
  const std::int64_t value = element.as_integer(at(index));
  if (element.kind == ElementInfo::Kind::unsigned_integer) return static_cast<std::uint64_t>(value);
  return value;
}

void Array::set_exact(std::int64_t index, long double value) const {
  if (element.is_floating()) return element.set_real(at(index), static_cast<double>(value));
  // Every host of a CUDA GPU is little-endian, so a narrower integer is the first bytes.
  const auto bits = static_cast<std::uint64_t>(value < 0 ? value + 0x1p64L : value);
  std::memcpy(at(index), &bits, element.bytes);
}

BufferSpec Array::spec(Role role) const {
  return {.name = name,
          .role = role,
          .shape = axes.empty() ? whole(1) : Shape::of(extents()),
          .element_bytes = element.bytes,
          .alignment = element.alignment,
          .element = element};
}

Array flat_array(const BufferSpec& buffer, RawView view, Memory memory) {
  return {buffer.name, view.data, buffer.element, {{view.size, 1}}, memory};
}

double total_bytes(const Arrays& arrays) {
  double bytes = 0;
  for (const Array& array : arrays) {
    bytes += static_cast<double>(array.bytes());
  }
  return bytes;
}

std::shared_ptr<std::byte> allocate_in(Memory memory, std::int64_t bytes) {
  return memory == Memory::device ? allocate_device(std::max<std::int64_t>(bytes, 1))
                                  : allocate_pageable(bytes);
}

Array empty_copy(const Array& array, const ElementInfo& element) {
  return empty_in(array.memory, array, element);
}

Array zeros_like(const Array& array, const ElementInfo& element) {
  Array zeros = empty_copy(array, element);
  MemorySystem::fill(zeros.memory, zeros.data, zeros.bytes(), 0);
  return zeros;
}

Array dense_copy(const Array& array) {
  Array copy = empty_copy(array, array.element);
  array.is_dense() ? store(array, copy) : copy_elements(array, copy);
  return copy;
}

Array densely(const Array& array) { return array.is_dense() ? array : dense_copy(array); }

Array converted(const Array& dense, const ElementInfo& element) {
  if (same_type(dense.element, element)) return dense;
  Array result = empty_copy(dense, element);
  copy_elements(dense, result);
  return result;
}

Array in_memory(const Array& array, Memory memory) {
  if (is_there(array, memory)) return densely(array);
  Array copy = empty_in(memory, array, array.element);
  store(densely(array), copy);
  return copy;
}

void store(const Array& dense, const Array& array) {
  if (!array.is_dense()) return copy_elements(in_memory(dense, array.memory), array);
  copy_between(array.memory, dense.memory, {array.data, dense.data, array.bytes()});
}

Array snapshot(MemorySystem& system, const Array& array, Memory memory, const Array& spare) {
  const std::span<std::byte> from = array.footprint();
  const bool spare_fits =
      spare.owner && spare.memory == memory && spare.bytes() == std::ssize(from);
  const std::shared_ptr<void> to = spare_fits ? spare.owner : allocate_in(memory, std::ssize(from));
  auto* const start = static_cast<std::byte*>(to.get());
  if (array.memory == Memory::device) drain_device();
  system.transfer(memory, array.memory, {start, from.data(), std::ssize(from)});
  return densely(array.moved_to(start, memory, to));
}

bool same_shapes(const Arrays& first, const Arrays& second) {
  return std::ranges::equal(first, second, {}, &Array::extents, &Array::extents);
}

bool same_contents(const Arrays& first, const Arrays& second) {
  const auto same_values = [](const Array& a, const Array& b) {
    return same_type(a.element, b.element) && !first_different_byte(a, b);
  };
  return same_shapes(first, second) && std::ranges::equal(first, second, same_values);
}

}  // namespace warpgauge::bench
