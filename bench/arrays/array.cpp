#include "arrays/array.hpp"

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

bool is_row_major(const Array& array) {
  std::int64_t dense_stride = 1;
  for (const Shape::Axis& axis : std::views::reverse(array.axes)) {
    if (axis.extent != 1 && axis.stride != dense_stride) return false;
    dense_stride *= axis.extent;
  }
  return true;
}

/// A host copy of a strided array's footprint.
class Footprint {
 public:
  Footprint(MemorySystem& memory, const Array& array)
      : array_(&array), span_(array.footprint()), bytes_(allocate_pageable(std::ssize(span_))) {
    memory.read(array.memory, {bytes_.get(), span_.data(), std::ssize(span_)});
  }

  /// Calls `visit(position, element)` with each element's row-major position and its place here.
  void for_each_element(const auto& visit) const {
    std::byte* const origin = bytes_.get() + (array_->data - span_.data());
    const BufferSpec strided{.name = {}, .shape = {.axes = array_->axes}};
    strided.for_each_element([&](std::int64_t position, std::int64_t element) {
      visit(position, origin + element * array_->element.bytes);
    });
  }

  void write_back(MemorySystem& memory) const {
    memory.write(array_->memory, {span_.data(), bytes_.get(), std::ssize(span_)});
  }

 private:
  const Array* array_;
  std::span<std::byte> span_;
  std::shared_ptr<std::byte> bytes_;
};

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

std::span<std::byte> Array::footprint() const {
  if (size() == 0) return {};
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  for (const Shape::Axis& axis : axes) {
    const std::int64_t reach = (axis.extent - 1) * axis.stride;
    lowest += std::min<std::int64_t>(reach, 0);
    highest += std::max<std::int64_t>(reach, 0);
  }
  return {data + lowest * element.bytes, data + (highest + 1) * element.bytes};
}

BufferSpec Array::spec(Role role) const {
  return {.name = name,
          .role = role,
          .shape = axes.empty() ? whole(1) : Shape::of(extents()),
          .element_bytes = element.bytes,
          .alignment = element.alignment,
          .element = element};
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
          .axes = array.spec(Role::input).shape.axes,
          .owner = memory};
}

Array download(MemorySystem& memory, const Array& array) {
  Array copy = empty_copy(array, array.element);
  if (array.size() == 0) return copy;
  if (array.memory == Memory::device) drain_device();
  if (is_row_major(array)) {
    memory.read(array.memory, {copy.data, array.data, array.bytes()});
    return copy;
  }
  Footprint(memory, array).for_each_element([&](std::int64_t position, const std::byte* element) {
    std::memcpy(copy.at(position), element, array.element.bytes);
  });
  return copy;
}

Arrays download(MemorySystem& memory, const Arrays& arrays) {
  Arrays copies;
  for (const Array& array : arrays) {
    copies.push_back(download(memory, array));
  }
  return copies;
}

void upload(MemorySystem& memory, const Array& copy, const Array& array) {
  if (array.size() == 0) return;
  if (array.memory == Memory::device) drain_device();
  if (is_row_major(array)) {
    memory.write(array.memory, {array.data, copy.data, array.bytes()});
    return;
  }
  const Footprint footprint(memory, array);
  footprint.for_each_element([&](std::int64_t position, std::byte* element) {
    std::memcpy(element, copy.at(position), array.element.bytes);
  });
  footprint.write_back(memory);
}

long double exact_value(const Array& copy, std::int64_t i) {
  if (copy.element.is_floating()) return copy.element.as_real(copy.at(i));
  const std::int64_t value = copy.element.as_integer(copy.at(i));
  if (copy.element.kind == ElementInfo::Kind::unsigned_integer)
    return static_cast<std::uint64_t>(value);
  return value;
}

Array converted(const Array& copy, const ElementInfo& element) {
  if (same_type(copy.element, element)) return copy;
  Array result = empty_copy(copy, element);
  parallel_for(copy.size(), [&](std::int64_t i) {
    if (element.is_floating()) {
      element.set_real(result.at(i), copy.element.as_real(copy.at(i)));
    } else {
      const long double value = exact_value(copy, i);
      const auto bits = static_cast<std::uint64_t>(value < 0 ? value + 0x1p64L : value);
      std::memcpy(result.at(i), &bits, sizeof bits);
    }
  });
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
