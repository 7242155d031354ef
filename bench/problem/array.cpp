#include "problem/array.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "gpu/gpu_timer.hpp"
#include "warpgauge/core/parallel.hpp"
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

/// Calls `visit(position, element)` with each element's row-major position and its address.
void for_each_element(const Array& array, const auto& visit) {
  const BufferSpec strided{.name = {}, .shape = {.axes = array.axes}};
  strided.for_each_element([&](std::int64_t position, std::int64_t element) {
    visit(position, array.data + element * array.element.bytes);
  });
}

}  // namespace

ElementInfo element_type(ElementInfo::Kind kind, std::int64_t bytes) {
  static const auto known = element_infos<bool, std::int8_t, std::int16_t, std::int32_t,
                                          std::int64_t, std::uint8_t, std::uint16_t, std::uint32_t,
                                          std::uint64_t, __half, __nv_bfloat16, float, double>();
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
  return {name, start + (data - footprint().data()), element, axes, kind, std::move(keeper)};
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

Array empty_copy(const Array& array, const ElementInfo& element) {
  const std::shared_ptr<std::byte> memory = allocate_pageable(array.size() * element.bytes);
  return {.name = array.name,
          .data = memory.get(),
          .element = element,
          .axes = array.axes.empty() ? array.axes : Shape::of(array.extents()).axes,
          .owner = memory};
}

Array dense_copy(const Array& array) {
  Array copy = empty_copy(array, array.element);
  if (array.is_dense()) {
    copy_on_host({copy.data, array.data, array.bytes()});
    return copy;
  }
  for_each_element(array, [&](std::int64_t position, const std::byte* element) {
    std::memcpy(copy.at(position), element, array.element.bytes);
  });
  return copy;
}

void store(const Array& dense, const Array& array) {
  if (array.is_dense()) return copy_on_host({array.data, dense.data, array.bytes()});
  for_each_element(array, [&](std::int64_t position, std::byte* element) {
    std::memcpy(element, dense.at(position), array.element.bytes);
  });
}

Array download(MemorySystem& memory, const Array& array, const Array& spare) {
  const std::span<std::byte> from = array.footprint();
  const bool spare_fits = spare.owner && spare.bytes() == std::ssize(from);
  const std::shared_ptr<void> to = spare_fits ? spare.owner : allocate_pageable(std::ssize(from));
  auto* const start = static_cast<std::byte*>(to.get());
  if (array.memory == Memory::device) drain_device();
  memory.read(array.memory, {start, from.data(), std::ssize(from)});
  const Array copy = array.moved_to(start, Memory::pageable, to);
  return copy.is_dense() ? copy : dense_copy(copy);
}

Array converted(const Array& dense, const ElementInfo& element) {
  if (same_type(dense.element, element)) return dense;
  Array result = empty_copy(dense, element);
  parallel_for(dense.size(), [&](std::int64_t i) { result.set_exact(i, dense.exact_at(i)); });
  return result;
}

bool same_shapes(const Arrays& first, const Arrays& second) {
  return std::ranges::equal(first, second, {}, &Array::extents, &Array::extents);
}

bool same_contents(const Arrays& first, const Arrays& second) {
  const auto same_values = [](const Array& a, const Array& b) {
    return same_type(a.element, b.element) && same_bytes(a.data, b.data, a.bytes());
  };
  return same_shapes(first, second) && std::ranges::equal(first, second, same_values);
}

}  // namespace warpgauge::bench
