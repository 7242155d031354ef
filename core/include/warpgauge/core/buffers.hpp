#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "warpgauge/core/shape.hpp"

// A workload's buffers with their types erased, and the way there and back.

namespace warpgauge {
namespace detail {

/// An element type as the harness knows it. A function that the type does not allow is null.
struct ElementInfo {
  /// A `bfloat` trades precision for range: bfloat16, and float8 with five bits of exponent.
  enum class Kind { other, boolean, signed_integer, unsigned_integer, floating, bfloat };

  std::int64_t bytes = 1;
  std::int64_t alignment = 1;
  Kind kind = Kind::other;
  std::string (*text)(const void* element) = nullptr;
  double (*as_real)(const void* element) = nullptr;
  void (*set_real)(void* element, double value) = nullptr;
  double (*ulp_at)(double value) = nullptr;
  std::int64_t (*as_integer)(const void* element) = nullptr;
  void (*add)(std::byte* sum, const std::byte* part, std::int64_t size) = nullptr;

  bool is_floating() const { return kind == Kind::floating || kind == Kind::bfloat; }
  bool is_integer() const { return kind == Kind::signed_integer || kind == Kind::unsigned_integer; }
  /// Such as "f32", "bf16", "e4m3", "u8" or "bool". Any other type is named by its size: "b12".
  std::string name() const;
};

/// As much of that as moving and adding up elements needs.
template <class T>
ElementInfo element_layout() {
  static_assert(std::is_trivially_copyable_v<T>, "a buffer's elements are copied as bytes");
  ElementInfo info{.bytes = sizeof(T), .alignment = alignof(T)};
  if constexpr (std::is_arithmetic_v<T>) {
    info.add = [](std::byte* sum, const std::byte* part, std::int64_t size) {
      for (std::int64_t i = 0; i < size; ++i) {
        reinterpret_cast<T*>(sum)[i] += reinterpret_cast<const T*>(part)[i];
      }
    };
  }
  return info;
}

}  // namespace detail

/// Whether a variant reads a buffer, writes it, or both. `scratch` is an input that it may
/// overwrite with anything.
enum class Role { input, output, in_out, scratch };

/// Whether such a buffer holds a part of the answer.
inline bool is_written(Role role) { return role == Role::output || role == Role::in_out; }

/// A view without its element type.
struct RawView {
  std::byte* data = nullptr;
  std::int64_t size = 0;  // elements

  template <class T, class Space = Host>
  View<T, Space> as() const {
    return View<T, Space>::unchecked(reinterpret_cast<T*>(data), size);
  }
};

/// A buffer with its type erased: all that paths, poison and guards need to know.
struct BufferSpec {
  std::string name;
  Role role = Role::input;
  Shape shape;
  std::int64_t element_bytes = 1;
  std::int64_t alignment = 1;
  int count_buffer = -1;  // for an appended output, the buffer that holds its length
  bool is_count = false;
  void (*add)(std::byte* sum, const std::byte* part, std::int64_t size) = nullptr;
  detail::ElementInfo element{};

  bool is_read() const { return role != Role::output; }
  bool is_written() const { return warpgauge::is_written(role); }
  /// Whether it needs its starting values again before each call.
  bool is_restored() const { return role == Role::in_out || role == Role::scratch; }
  std::int64_t bytes() const { return shape.size * element_bytes; }
  /// Its dimensions. A flat buffer has one, and `per_item` with a width has two.
  std::vector<Shape::Axis> axes() const;
  /// The elements that an index names, which leaves out any padding.
  std::int64_t indexed_elements() const;
  bool has_padding() const { return indexed_elements() != shape.size; }
  /// An element's index along each dimension.
  std::vector<std::int64_t> indices_of(std::int64_t element) const;
  /// Calls `visit(position, element)` for each indexed element, on all cores. `position` counts in
  /// dense row-major order.
  void for_each_element(const std::function<void(std::int64_t, std::int64_t)>& visit) const;
  /// The elements that a variant sees when it works on `items`.
  Range elements_for(Range items) const;
};

/// One for each of a problem's buffers, in their order.
using RawViews = std::vector<RawView>;

/// A problem's buffers, and the items by which they split.
struct BufferLayout {
  const std::vector<BufferSpec>& buffers;
  std::int64_t items = 0;
  std::int64_t split_unit = 1;  // a chunk holds a multiple of this many items

  /// Whether chunks of the items can be worked on apart.
  bool splits() const;
};

namespace detail {

/// Describes one more buffer. Without a name, it gets one from its role.
void add_buffer(std::vector<BufferSpec>& buffers, const char* name, const Shape& shape,
                bool is_const, const ElementInfo& element);
/// After the last of those, adds a buffer for each count that an output names.
void add_counts(std::vector<BufferSpec>& buffers, const ElementInfo& element);

/// Throws a UsageError unless every id is in [0, bound), since a kernel would use a stray one as an
/// address. Each element of the buffer holds `ids_each` ids. The two names are for the message.
void require_ids(const char* buffer, View<const std::int32_t, Host> ids, const char* bound_name,
                 std::int64_t bound, int ids_each = 1);

/// Initialises a member of an Io, and declares it as one element for each item.
template <class Declare>
struct PerItemMember {
  const Declare* declare;
  std::int64_t items;
  RawView before;

  template <class T, class Space>
  operator View<T, Space>() const {
    View<T, Space> view = before.as<T, Space>();
    (*declare)(nullptr, view, per_item(items));
    return view;
  }
};

/// Calls the workload's `buffers`. Without one, each member of its Io is `per_item(n)`.
template <class W, class Io, class Declare>
void declare_buffers(Io& io, const typename W::Params& params, const Declare& declare) {
  if constexpr (requires { W::buffers(io, params, Declare(declare)); }) {
    W::buffers(io, params, Declare(declare));
  } else {
    constexpr std::size_t members = sizeof(Io) / sizeof(RawView);
    const auto before = std::bit_cast<std::array<RawView, members>>(io);
    [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
      io = Io{PerItemMember<Declare>{&declare, params.n, before[Positions]}...};
    }(std::make_index_sequence<members>{});
  }
}

/// The `declare` that points a workload's views at memory.
struct BufferBinder {
  const std::vector<BufferSpec>* buffers;
  const RawViews* views;
  std::size_t* next;

  template <class T, class Space>
  void operator()(const char* /*name*/, View<T, Space>& view, const Shape& shape) const {
    const std::size_t index = (*next)++;
    view = (*views)[index].as<T, Space>();
    if (shape.count == nullptr) return;
    const RawView count = (*views)[(*buffers)[index].count_buffer];
    *static_cast<Count<Space>*>(shape.count) = count.as<std::int64_t, Space>();
  }
};

/// The workload's Io, with its views on `views`.
template <class W, class Space>
auto bound_io(const typename W::Params& params, const std::vector<BufferSpec>& buffers,
              const RawViews& views) {
  typename W::template Io<Space> io{};
  std::size_t next = 0;
  declare_buffers<W>(io, params, BufferBinder{&buffers, &views, &next});
  return io;
}

}  // namespace detail
}  // namespace warpgauge
