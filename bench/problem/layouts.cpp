#include "problem/layouts.hpp"

#include <numeric>
#include <ranges>

#include "problem/example.hpp"

namespace warpgauge::bench {
namespace {

struct Layout {
  std::vector<std::size_t> order;   // the dimensions, outermost first
  std::vector<std::int64_t> rooms;  // what each takes up in memory, which may exceed its extent
  std::int64_t step = 1;            // between the elements or pairs
  std::int64_t start = 0;           // in elements

  Layout(const Array& array, std::size_t least_rank)
      : order(rank_of(array)), rooms(array.extents()) {
    if (order.size() < least_rank) throw Unsupported(array.name + " has too few dimensions");
    std::iota(order.begin(), order.end(), 0);
    if (order.size() < rooms.size()) step = 2;
  }
};

Array stored_as(const Layout& layout, const Array& array) {
  Array result = array;
  result.axes = Shape::of(array.extents()).axes;
  std::int64_t elements = layout.step;
  for (const std::size_t axis : std::views::reverse(layout.order)) {
    result.axes[axis].stride = elements;
    elements *= layout.rooms[axis];
  }
  Array room = array;
  room.axes = {{layout.start + elements, 1}};
  room = zeros_like(room, array.element);
  result = result.moved_to(room.at(layout.start), room.memory, room.owner);
  store(densely(array), result);
  return result;
}

Array with_swapped(const Array& array, std::size_t from_end) {
  Layout layout(array, from_end);
  const auto first = layout.order.end() - static_cast<int>(from_end);
  std::iter_swap(first, first + 1);
  return stored_as(layout, array);
}

}  // namespace

Array with_wider_rows(const Array& array, std::int64_t more) {
  Layout layout(array, 2);
  layout.rooms[layout.order.back()] += more;
  return stored_as(layout, array);
}

Array transposed(const Array& array) { return with_swapped(array, 2); }
Array permuted(const Array& array) { return with_swapped(array, 3); }

Array stepped(const Array& array) {
  Layout layout(array, 1);
  layout.step *= 2;
  return stored_as(layout, array);
}

Array starting_late(const Array& array) {
  Layout layout(array, 1);
  layout.start = 256;
  return stored_as(layout, array);
}

Array misaligned(const Array& array) {
  Layout layout(array, 1);
  layout.start = layout.step;
  return stored_as(layout, array);
}

Array broadcast(const Array& array) {
  Array first = array;
  first.axes.at(0).extent = 1;
  Array result = stored_as({first, 0}, first);
  result.axes[0] = {array.axes[0].extent, 0};
  return result;
}

}  // namespace warpgauge::bench
