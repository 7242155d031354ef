#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gpu/memory_system.hpp"
#include "warpgauge/core/buffers.hpp"

namespace warpgauge::bench {

using ElementInfo = detail::ElementInfo;

/// The element type of that kind and size. One that the checker cannot read is of kind `other`.
ElementInfo element_type(ElementInfo::Kind kind, std::int64_t bytes);

/// An array that the harness did not allocate, with any strides, or a copy of such an array.
struct Array {
  std::string name;           // as a diagnosis calls it
  std::byte* data = nullptr;  // the element whose indices are all zero
  ElementInfo element{};
  std::vector<Shape::Axis> axes{};  // none for a scalar
  Memory memory = Memory::pageable;
  bool is_writable = true;
  std::shared_ptr<void> owner{};  // keeps the memory alive

  std::vector<std::int64_t> extents() const;
  std::int64_t size() const;
  std::int64_t bytes() const { return size() * element.bytes; }
  /// The memory from its lowest element to its highest, with any gaps.
  std::span<std::byte> footprint() const;

  // These two are for a copy, which is dense and row-major.
  std::byte* at(std::int64_t index) const { return data + index * element.bytes; }
  BufferSpec spec(Role role) const;
};

using Arrays = std::vector<Array>;

double total_bytes(const Arrays& arrays);

/// Uninitialised host memory for a copy of the array, with elements of the given type.
Array empty_copy(const Array& array, const ElementInfo& element);

/// Copies an array to the host, and back. Each first waits for the GPU, if the array is there.
Array download(MemorySystem& memory, const Array& array);
Arrays download(MemorySystem& memory, const Arrays& arrays);
void upload(MemorySystem& memory, const Array& copy, const Array& array);

/// An element of a copy. A long double holds every double and every 64-bit integer exactly.
long double exact_value(const Array& copy, std::int64_t i);

/// A copy's values in another type: a floating-point one, or a 64-bit integer that holds them all.
Array converted(const Array& copy, const ElementInfo& element);

/// Whether there are as many of each, with the same extents.
bool same_shapes(const Arrays& first, const Arrays& second);
/// Whether two sets of copies are equal in their shapes, types and bits.
bool same_contents(const Arrays& first, const Arrays& second);

}  // namespace warpgauge::bench
