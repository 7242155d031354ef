#include "arrays/input_arrays.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "validation/case_failure.hpp"
#include "validation/diagnosis.hpp"
#include "warpgauge/core/parallel.hpp"

namespace warpgauge::bench {
namespace {

bool holds_a_fraction(const Array& copy) {
  if (!copy.element.is_floating()) return false;
  for (std::int64_t i = 0; i < copy.size(); ++i) {
    const double value = copy.element.as_real(copy.at(i));
    if (value > std::floor(value)) return true;
  }
  return false;
}

/// Element i of the result comes from element i / `stretch`, and is halved if it is a float.
Array halve_and_stretch(const Array& copy, std::int64_t stretch) {
  const ElementInfo& element = copy.element;
  Array result = empty_copy(copy, element);
  parallel_for(copy.size(), [&](std::int64_t i) {
    if (element.is_floating()) {
      element.set_real(result.at(i), element.as_real(copy.at(i / stretch)) / 2);
    } else {
      std::memcpy(result.at(i), copy.at(i / stretch), element.bytes);
    }
  });
  return result;
}

}  // namespace

InputArrays::InputArrays(MemorySystem& memory, Arrays arrays)
    : memory_(&memory),
      arrays_(std::move(arrays)),
      original_(download(memory, arrays_)),
      current_(original_) {}

void InputArrays::load(const Arrays& contents) {
  restore(contents);
  current_ = download(*memory_, arrays_);
}

void InputArrays::restore(const Arrays& contents) {
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    if (arrays_[i].is_writable) upload(*memory_, contents[i], arrays_[i]);
  }
  current_ = contents;
}

void InputArrays::require_unchanged() const {
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    const Array now = download(*memory_, arrays_[i]);
    if (same_bytes(now.data, current_[i].data, now.bytes())) continue;
    const std::int64_t byte =
        std::mismatch(now.data, now.data + now.bytes(), current_[i].data).first - now.data;
    throw WrongResult(now.name + ": the variant changed this input, first at " +
                      position_text(now.spec(Role::input), byte / now.element.bytes));
  }
}

bool InputArrays::overlaps(const Array& other) const {
  const std::span<std::byte> theirs = other.footprint();
  return std::ranges::any_of(arrays_, [&](const Array& array) {
    const std::span<std::byte> ours = array.footprint();
    return std::less{}(ours.data(), theirs.data() + theirs.size()) &&
           std::less{}(theirs.data(), ours.data() + ours.size());
  });
}

Arrays halved(const Arrays& contents) {
  Arrays result;
  for (const Array& copy : contents) {
    result.push_back(holds_a_fraction(copy) ? halve_and_stretch(copy, 1) : copy);
  }
  return result;
}

Arrays stretched(const Arrays& contents) {
  Arrays result;
  for (const Array& copy : contents) {
    result.push_back(halve_and_stretch(copy, 2));
  }
  return result;
}

}  // namespace warpgauge::bench
