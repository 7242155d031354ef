#include "warpgauge/core/buffers.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>
#include <ranges>

#include "warpgauge/core/error.hpp"
#include "warpgauge/core/parallel.hpp"

namespace warpgauge {
namespace {

/// "input", then "input2", and so on.
std::string numbered(const std::string& word, std::int64_t earlier) {
  return earlier == 0 ? word : word + std::to_string(earlier + 1);
}

}  // namespace

std::vector<Shape::Axis> BufferSpec::axes() const {
  if (!shape.axes.empty()) return shape.axes;
  if (shape.width > 1) return {{shape.size / shape.width, shape.width}, {shape.width, 1}};
  return {{shape.size, 1}};
}

std::int64_t BufferSpec::indexed_elements() const {
  std::int64_t elements = 1;
  for (const Shape::Axis& axis : axes()) {
    elements *= axis.extent;
  }
  return elements;
}

std::vector<std::int64_t> BufferSpec::indices_of(std::int64_t element) const {
  const std::vector<Shape::Axis> all = axes();
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return all[i].stride; });
  std::vector<std::int64_t> indices(all.size());
  for (const std::size_t i : order) {
    if (all[i].extent == 1 || all[i].stride <= 0) continue;
    indices[i] = element / all[i].stride;
    element %= all[i].stride;
  }
  return indices;
}

void BufferSpec::for_each_element(
    const std::function<void(std::int64_t, std::int64_t)>& visit) const {
  const std::vector<Shape::Axis> all = axes();
  parallel_for(indexed_elements(), [&](std::int64_t position) {
    std::int64_t element = 0;
    std::int64_t rest = position;
    for (const Shape::Axis& axis : std::views::reverse(all)) {
      element += rest % axis.extent * axis.stride;
      rest /= axis.extent;
    }
    visit(position, element);
  });
}

Range BufferSpec::elements_for(Range items) const {
  if (shape.split == Split::ranged) {
    const Range range = shape.range(items);
    if (range.first >= 0 && range.count >= 0 && range.end() <= shape.size) return range;
    throw UsageError("the buffer '" + name + "' has " + std::to_string(shape.size) +
                     " elements, but its range names " + std::to_string(range.first) + ".." +
                     std::to_string(range.end() - 1));
  }
  if (shape.split == Split::whole || shape.split == Split::summed) return {0, shape.size};
  return {items.first * shape.width, items.count * shape.width};
}

bool BufferLayout::splits() const {
  return std::ranges::none_of(buffers, [](const BufferSpec& buffer) {
    return buffer.is_written() && buffer.shape.split == Split::whole;
  });
}

void detail::add_buffer(std::vector<BufferSpec>& buffers, const char* name, const Shape& shape,
                        bool is_const, const ElementInfo& element) {
  const Role written = shape.read_too ? Role::in_out : Role::output;
  const Role role = is_const ? Role::input : written;
  const std::string unnamed =
      numbered(is_const ? "input" : "output", std::ranges::count(buffers, role, &BufferSpec::role));
  buffers.push_back({.name = name != nullptr ? name : unnamed,
                     .role = role,
                     .shape = shape,
                     .element_bytes = element.bytes,
                     .alignment = element.alignment,
                     .add = element.add,
                     .element = element});
}

void detail::add_counts(std::vector<BufferSpec>& buffers, const ElementInfo& element) {
  std::map<const void*, int> counts;
  const std::size_t declared = buffers.size();
  for (std::size_t i = 0; i < declared; ++i) {
    if (buffers[i].shape.count == nullptr) continue;
    const auto [count, is_new] = counts.try_emplace(buffers[i].shape.count, buffers.size());
    buffers[i].count_buffer = count->second;
    if (!is_new) continue;
    const std::string name = numbered("count", std::ssize(counts) - 1);
    add_buffer(buffers, name.c_str(), summed(1), false, element);
    buffers.back().is_count = true;
  }
}

void detail::require_ids(const char* buffer, View<const std::int32_t, Host> ids,
                         const char* bound_name, std::int64_t bound, int ids_each) {
  const auto is_stray = [bound](std::int32_t id) { return id < 0 || id >= bound; };
  std::atomic<bool> found = false;
  parallel_ranges(ids.size(), [&](std::int64_t first, std::int64_t last) {
    // Unlike a search, this loop has no early exit, so it runs at the memory's speed.
    std::uint32_t largest = 0;
    for (std::int64_t i = first; i < last; ++i) {
      largest = std::max(largest, static_cast<std::uint32_t>(ids[i]));
    }
    if (is_stray(static_cast<std::int32_t>(largest))) found = true;
  });
  if (!found) return;
  const std::int32_t* stray = std::ranges::find_if(ids, is_stray);
  throw UsageError(std::string(buffer) + "[" + std::to_string((stray - ids.begin()) / ids_each) +
                   "] has the id " + std::to_string(*stray) + ", outside [0, " +
                   std::to_string(bound) + "), the range that " + bound_name + " allows");
}

}  // namespace warpgauge
