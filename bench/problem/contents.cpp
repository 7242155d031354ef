#include "problem/contents.hpp"

namespace warpgauge::bench {

Contents room_for(const Problem& problem, bool (BufferSpec::*wanted)() const) {
  Contents copies{.views = RawViews(problem.buffers.size()), .memory = {}};
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    if (!(spec.*wanted)()) continue;
    const std::shared_ptr<std::byte> room = allocate_in(problem.kept_in(i), spec.bytes());
    if (spec.has_padding()) MemorySystem::fill(problem.kept_in(i), room.get(), spec.bytes(), 0);
    copies.views[i] = {room.get(), spec.shape.size};
    copies.memory.push_back(room);
  }
  return copies;
}

std::optional<std::size_t> buffer_holding(const Problem& problem, const RawViews& views,
                                          const std::byte* address) {
  for (std::size_t i = 0; i < views.size(); ++i) {
    const std::byte* start = views[i].data;
    const std::byte* end = start + views[i].size * problem.buffers[i].element_bytes;
    if (!std::less{}(address, start) && std::less{}(address, end)) return i;
  }
  return std::nullopt;
}

Contents changed_inputs(const Problem& problem, const RawViews& inputs, const ChangeArray& change) {
  Contents copies = room_for(problem, &BufferSpec::is_read);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    const Memory memory = problem.kept_in(i);
    if (spec.is_read())
      copy_between(memory, memory, {copies.views[i].data, inputs[i].data, spec.bytes()});
  }
  const Arrays before = problem.input_arrays(inputs);
  const Arrays after = problem.input_arrays(copies.views);
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (after[i].is_dense()) {
      store(before[i], after[i]);  // An array that overlaps it may have been changed.
      change(i, after[i]);
      continue;
    }
    const Array dense = dense_copy(before[i]);
    change(i, dense);
    store(dense, after[i]);
  }
  return copies;
}

Arrays dense_inputs(const Problem& problem, const RawViews& inputs) {
  Arrays arrays = problem.input_arrays(inputs);
  for (Array& array : arrays) array = densely(array);
  return arrays;
}

}  // namespace warpgauge::bench
