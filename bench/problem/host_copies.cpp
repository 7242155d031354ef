#include "problem/host_copies.hpp"

namespace warpgauge::bench {

HostCopies host_copies(const Problem& problem, bool (BufferSpec::*wanted)() const) {
  HostCopies copies{.views = RawViews(problem.buffers.size()), .memory = {}};
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    if (!(spec.*wanted)()) continue;
    const std::shared_ptr<std::byte> room = allocate_pageable(spec.bytes());
    if (spec.has_padding()) MemorySystem::fill(Memory::pageable, room.get(), spec.bytes(), 0);
    copies.views[i] = {room.get(), spec.shape.size};
    copies.memory.push_back(room);
  }
  return copies;
}

HostCopies changed_inputs(const Problem& problem, const RawViews& inputs,
                          const ChangeArray& change) {
  HostCopies copies = host_copies(problem, &BufferSpec::is_read);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    if (spec.is_read()) copy_on_host({copies.views[i].data, inputs[i].data, spec.bytes()});
  }
  const Arrays before = problem.input_arrays(inputs);
  const Arrays after = problem.input_arrays(copies.views);
  for (std::size_t i = 0; i < before.size(); ++i) {
    const Array dense = dense_copy(before[i]);
    change(i, dense);
    store(dense, after[i]);
  }
  return copies;
}

Arrays dense_inputs(const Problem& problem, const RawViews& inputs) {
  Arrays arrays = problem.input_arrays(inputs);
  for (Array& array : arrays) {
    if (!array.is_dense()) array = dense_copy(array);
  }
  return arrays;
}

}  // namespace warpgauge::bench
