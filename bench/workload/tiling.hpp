#pragma once

#include <cstdint>
#include <memory>

#include "problem/buffers.hpp"
#include "warpgauge/bench/registry.hpp"

// Where each item's outputs depend on its own inputs alone, a large problem can repeat a small one,
// its tile. The host then needs neither the memory nor the time for a large reference.

namespace warpgauge::bench {

/// A problem with far fewer items and the same buffers for each, or null if there is none.
std::unique_ptr<WorkloadProblem> tile_of(const WorkloadEntry& workload,
                                         const WorkloadProblem& large);

/// Whether the reference repeats its answer when the tile's input is repeated. It does not if the
/// outputs depend on an item's position, or on the number of items.
bool repeats_answer(const WorkloadEntry& workload, const WorkloadProblem& tile,
                    const RawViews& inputs);

/// Repeats the tile's inputs through the large problem's device buffers.
void load_repeated(MemorySystem& memory, const WorkloadProblem& tile, const RawViews& inputs,
                   const Buffers& large);

/// Copies one tile's worth of outputs, from item `first` on, to the start of their buffers. Each
/// item lands where the tile has it. `first` must be past the first tile.
void bring_to_start(const WorkloadProblem& tile, std::int64_t first, const Buffers& large);

}  // namespace warpgauge::bench
