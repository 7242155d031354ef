#include "workload/tiling.hpp"

#include <algorithm>

#include "workload/sizes.hpp"
#include "workload/workload_answer.hpp"

namespace warpgauge::bench {
namespace {

constexpr std::int64_t tile_bytes = 4 << 20;
constexpr std::int64_t fewest_tiles = 32;  // With fewer, testing the tile costs more than it saves.

bool is_sliced(const BufferSpec& spec) { return spec.shape.split == Split::sliced; }

/// The same problem with this many items, rounded up, or null if no size is their number.
std::unique_ptr<WorkloadProblem> with_items(const WorkloadEntry& workload,
                                            const WorkloadProblem& problem, std::int64_t items) {
  const auto has_same_layout = [](const BufferSpec& a, const BufferSpec& b) {
    if (is_sliced(a)) return a.shape.width == b.shape.width && !a.has_padding();
    return a.role == Role::input && a.shape.split == Split::whole && a.shape.size == b.shape.size;
  };
  for (const std::string& name : problem.size_params) {
    std::unique_ptr<WorkloadProblem> other =
        try_problem(workload, with_size(workload, texts_of(problem), name, items));
    if (other && other->items == allowed_size(workload, name, items) &&
        std::ranges::equal(problem.buffers, other->buffers, has_same_layout)) {
      return other;
    }
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<WorkloadProblem> tile_of(const WorkloadEntry& workload,
                                         const WorkloadProblem& large) {
  if (large.items == 0 || large.split_unit != 1) return nullptr;
  // With an odd number of items, an index that wraps at a power of two meets other values.
  const std::int64_t item_bytes = std::max<std::int64_t>(1, total_bytes(large) / large.items);
  const std::int64_t items = std::max<std::int64_t>(3, tile_bytes / item_bytes) | 1;
  if (items * fewest_tiles > large.items) return nullptr;
  return with_items(workload, large, items);
}

bool repeats_answer(const WorkloadEntry& workload, const WorkloadProblem& tile,
                    const RawViews& inputs) {
  const std::unique_ptr<WorkloadProblem> pair = with_items(workload, tile, 2 * tile.items);
  if (!pair) return false;
  const Contents repeated = room_for(*pair, &BufferSpec::is_read);
  for (std::size_t i = 0; i < tile.buffers.size(); ++i) {
    const std::int64_t bytes = tile.buffers[i].bytes();
    for (std::int64_t at = 0; tile.buffers[i].is_read() && at < pair->buffers[i].bytes();
         at += bytes) {
      copy_on_host({repeated.views[i].data + at, inputs[i].data, bytes});
    }
  }

  const Contents once = run_reference(WorkloadReference{&tile}, inputs);
  const Contents twice = run_reference(WorkloadReference{pair.get()}, repeated.views);
  for (std::size_t i = 0; i < tile.buffers.size(); ++i) {
    const std::int64_t bytes = tile.buffers[i].bytes();
    for (const std::int64_t at : {std::int64_t{0}, bytes}) {
      if (tile.buffers[i].is_written() &&
          !same_bytes(once.views[i].data, twice.views[i].data + at, bytes)) {
        return false;
      }
    }
  }
  return true;
}

void load_repeated(MemorySystem& memory, const WorkloadProblem& tile, const RawViews& inputs,
                   const Buffers& large) {
  for (std::size_t i = 0; i < tile.buffers.size(); ++i) {
    const BufferSpec& spec = tile.buffers[i];
    if (!spec.is_read()) continue;
    std::byte* const data = large.views()[i].data;
    const std::int64_t bytes = large.views()[i].size * spec.element_bytes;
    memory.write(Memory::device, {data, inputs[i].data, spec.bytes()});
    for (std::int64_t filled = spec.bytes(); filled < bytes; filled *= 2) {
      queue_copy({data + filled, data, std::min(filled, bytes - filled)}, nullptr);
    }
  }
  MemorySystem::settle(Memory::device);
}

void bring_to_start(const WorkloadProblem& tile, std::int64_t first, const Buffers& large) {
  for (std::size_t i = 0; i < tile.buffers.size(); ++i) {
    const BufferSpec& spec = tile.buffers[i];
    if (!spec.is_written()) continue;
    const std::int64_t item_bytes = spec.shape.width * spec.element_bytes;
    std::byte* const start = large.views()[i].data;
    const std::byte* const from = start + first * item_bytes;
    // The items begin in the middle of one tile, and end in the next.
    const std::int64_t into_tile = first % tile.items * item_bytes;
    const std::int64_t rest_of_tile = spec.bytes() - into_tile;
    queue_copy({start + into_tile, from, rest_of_tile}, nullptr);
    queue_copy({start, from + rest_of_tile, into_tile}, nullptr);
  }
  MemorySystem::settle(Memory::device);
}

}  // namespace warpgauge::bench
