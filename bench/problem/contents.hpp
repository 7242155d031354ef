#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "problem/array.hpp"
#include "warpgauge/detail/problem.hpp"

namespace warpgauge::bench {

/// The contents of a problem's buffers, where it keeps them. A copy of this object shares their
/// memory.
struct Contents {
  RawViews views;
  std::vector<std::shared_ptr<void>> memory;  // behind those views that are not borrowed
};

/// Room for those of the buffers that `wanted` picks. The others get an empty view.
Contents room_for(const Problem& problem, bool (BufferSpec::*wanted)() const);

/// The position of the buffer whose view holds that address, if any does.
std::optional<std::size_t> buffer_holding(const Problem& problem, const RawViews& views,
                                          const std::byte* address);

/// Gets a dense copy of the input array at that position, and changes it.
using ChangeArray = std::function<void(std::size_t position, const Array& dense)>;

/// A copy of the inputs, with each of their arrays changed. Where two overlap, the later one wins.
Contents changed_inputs(const Problem& problem, const RawViews& inputs, const ChangeArray& change);

/// Dense forms of the arrays in the inputs, to be read only.
Arrays dense_inputs(const Problem& problem, const RawViews& inputs);

}  // namespace warpgauge::bench
