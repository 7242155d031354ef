#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gpu/memory_system.hpp"
#include "warpgauge/core/buffers.hpp"
#include "warpgauge/reference/checker.hpp"

namespace warpgauge::bench {

using detail::ElementInfo;

/// The element type of that kind and size. One that the checker cannot read is of kind `other`.
ElementInfo element_type(ElementInfo::Kind kind, std::int64_t bytes);

/// Elements of any type, with any strides, in any kind of memory.
struct Array {
  std::string name;           // as a diagnosis calls it
  std::byte* data = nullptr;  // the element whose indices are all zero
  ElementInfo element{};
  std::vector<Shape::Axis> axes{};  // none for a scalar
  Memory memory = Memory::pageable;
  std::shared_ptr<void> owner{};  // keeps the memory alive, unless something else does
  bool has_gradient = false;      // Then even its whole numbers are no indices or masks.

  std::vector<std::int64_t> extents() const;
  std::int64_t size() const;
  std::int64_t bytes() const { return size() * element.bytes; }
  /// Whether it is row-major, with no gaps.
  bool is_dense() const;
  /// The memory from its lowest element to its highest, with any gaps.
  std::span<std::byte> footprint() const;
  /// The same layout, for a copy of the footprint that starts at `start`.
  Array moved_to(std::byte* start, Memory kind, std::shared_ptr<void> keeper = {}) const;

  /// Some of a dense array's elements, as one row.
  Array part(Range elements) const;
  BufferSpec spec(Role role) const;

  // The rest is for a dense array on the host.
  std::byte* at(std::int64_t index) const { return data + index * element.bytes; }
  double real_at(std::int64_t index) const { return element.as_real(at(index)); }
  /// A long double holds every double and every 64-bit integer exactly.
  long double exact_at(std::int64_t index) const;
  void set_exact(std::int64_t index, long double value) const;
};

using Arrays = std::vector<Array>;

/// A buffer as one row of elements, with any padding among them.
Array flat_array(const BufferSpec& buffer, RawView view, Memory memory = Memory::pageable);

/// A buffer's elements, as a Checker takes them.
inline Checker::Elements elements_of(const BufferSpec& buffer, RawView view) {
  return {view.data, view.size, buffer.element};
}

double total_bytes(const Arrays& arrays);

/// Uninitialised memory: the GPU's, or else pageable.
std::shared_ptr<std::byte> allocate_in(Memory memory, std::int64_t bytes);

// These make their arrays on the GPU if the given one is there, and otherwise on the host.

/// An uninitialised dense array of the same extents, with elements of that type.
Array empty_copy(const Array& array, const ElementInfo& element);
Array zeros_like(const Array& array, const ElementInfo& element);
Array dense_copy(const Array& array);
/// The array itself if it is dense, and otherwise a copy that is.
Array densely(const Array& array);
/// A dense array's values in another floating-point type, or its integers in another width.
Array converted(const Array& dense, const ElementInfo& element);

/// The array in dense form, on the GPU or else on the host. It is only copied if it must be.
Array in_memory(const Array& array, Memory memory);
inline Array on_host(const Array& array) { return in_memory(array, Memory::pageable); }
/// One element of a dense array of numbers, wherever it lives.
inline double value_at(const Array& dense, std::int64_t index) {
  return on_host(dense.part({index, 1})).real_at(0);
}
/// Writes a dense array's elements to another array of its type, wherever each lives.
void store(const Array& dense, const Array& array);

/// A dense copy in that memory. It first waits for the GPU, if the array is there. It takes the
/// memory of `spare` if that is a copy of the same size.
Array snapshot(MemorySystem& system, const Array& array, Memory memory, const Array& spare = {});

/// Whether there are as many of each, with the same extents.
bool same_shapes(const Arrays& first, const Arrays& second);
/// Whether dense arrays are equal in their shapes, types and bits.
bool same_contents(const Arrays& first, const Arrays& second);

}  // namespace warpgauge::bench
