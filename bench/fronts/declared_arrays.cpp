#include "fronts/declared_arrays.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/ranges.h>

#include "problem/random_values.hpp"

namespace warpgauge::bench {
namespace {

using detail::DeclaredArray;

void require_sound(const DeclaredArray& declared, const std::string& name) {
  constexpr double most_elements = 0x1p44;
  double elements = 1;
  for (const std::int64_t extent : declared.extents) {
    elements *= extent < 0 ? HUGE_VAL : static_cast<double>(extent);
  }
  const auto refuse = [&](const std::string& reason) {
    throw UsageError(
        fmt::format("{}, of shape ({}), {}", name, fmt::join(declared.extents, ", "), reason));
  };
  if (!(elements <= most_elements)) refuse("has an extent that is negative or too large");
  if (declared.capacity && elements > static_cast<double>(*declared.capacity)) {
    refuse(fmt::format("is longer than its container of {}", *declared.capacity));
  }
  if (declared.data == nullptr && elements > 0) refuse("is a null pointer");
  if (!declared.range) return;
  if (declared.data || declared.role == Role::output) {
    refuse("is not generated, so between() does not apply");
  }
  const auto [low, high] = *declared.range;
  if (!(low <= high && std::isfinite(high - low))) refuse("needs a finite range, from low to high");
}

Memory memory_at(const void* data) {
  return memory_type(data) == cudaMemoryTypeDevice ? Memory::device : Memory::pageable;
}

void require_apart(const Array& written, const Array& other) {
  const std::less before;
  if (written.size() == 0 || other.size() == 0 || !before(written.data, other.at(other.size())) ||
      !before(other.data, written.at(written.size()))) {
    return;
  }
  throw UsageError(
      fmt::format("{} is written and overlaps {}. To work in place, declare the array once with "
                  "in_out(), and pass it twice in a lambda",
                  written.name, other.name));
}

}  // namespace

Arrays arrays_declared(std::span<const DeclaredArray> declared, bool has_gpu) {
  Random random(1);
  Arrays arrays;
  for (const DeclaredArray& each : declared) {
    const std::string name = fmt::format("argument {}", each.position + 1);
    require_sound(each, name);
    Array array{.name = name, .element = each.element, .axes = Shape::of(each.extents).axes};
    if (each.data && each.role != Role::output) {
      array.data = static_cast<std::byte*>(const_cast<void*>(*each.data));
      if (has_gpu && array.size() > 0) array.memory = memory_at(array.data);
    } else {
      array = zeros_like(array, array.element);
      if (each.role != Role::output) fill_at_random(array, random, each.range);
    }
    arrays.push_back(array);
  }
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    for (std::size_t other = 0; other < arrays.size(); ++other) {
      if (other != i && declared[i].role != Role::input) require_apart(arrays[i], arrays[other]);
    }
  }
  return arrays;
}

}  // namespace warpgauge::bench
