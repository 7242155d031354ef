#include "workload/buffer_rules.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "warpgauge/core/error.hpp"

namespace warpgauge::bench {
namespace {

/// The dimensions that have more than one index, from the smallest stride to the largest.
std::vector<Shape::Axis> innermost_first(std::vector<Shape::Axis> axes) {
  std::erase_if(axes, [](const Shape::Axis& axis) { return axis.extent == 1; });
  std::ranges::sort(axes, {}, &Shape::Axis::stride);
  return axes;
}

bool overlaps(const std::vector<Shape::Axis>& axes) {
  if (std::ranges::count(axes, 0, &Shape::Axis::extent) > 0) return false;
  std::int64_t span = 1;
  for (const Shape::Axis& axis : innermost_first(axes)) {
    if (axis.stride < span) return true;
    span = axis.extent * axis.stride;
  }
  return false;
}

/// Why the declaration makes no sense, or nothing.
std::string_view contradiction(const BufferSpec& buffer, std::int64_t items) {
  const Shape& shape = buffer.shape;
  if (shape.size < 0 || shape.size > (std::int64_t{1} << 56) / buffer.element_bytes) {
    return "has a length that is negative or too large";
  }
  if (shape.is_constant && buffer.role != Role::input) return "is constant, so it must be const";
  if (overlaps(shape.axes)) return "has strides that overlap";
  switch (shape.split) {
    case Split::whole:
      return {};
    case Split::sliced:
      if (!shape.axes.empty()) {
        return shape.axes[0].extent == items && shape.size == items * shape.width
                   ? ""
                   : "is by_rows, so its first dimension must be the items, with the largest "
                     "stride";
      }
      return shape.size == items * shape.width ? ""
                                               : "is per_item, but not of the workload's items";
    case Split::ranged:
      return buffer.role == Role::input ? "" : "is ranged, so it must be a const input";
    case Split::appended:
      if (shape.size != items) return "is up_to, but not of the workload's items";
      return buffer.role == Role::output ? "" : "is up_to, so it must be a plain output";
    case Split::summed:
      return buffer.role == Role::output && buffer.add != nullptr
                 ? ""
                 : "is summed, so it must be a plain output of numbers";
  }
  return {};
}

}  // namespace

void require_sound_buffers(const Problem& problem) {
  for (const BufferSpec& buffer : problem.buffers) {
    if (const std::string_view reason = contradiction(buffer, problem.items); !reason.empty()) {
      throw UsageError(fmt::format("the buffer '{}' {}", buffer.name, reason));
    }
  }
  if (std::ranges::none_of(problem.buffers, &BufferSpec::is_written)) {
    throw UsageError("the workload declares no output, so nothing could be checked");
  }
}

}  // namespace warpgauge::bench
