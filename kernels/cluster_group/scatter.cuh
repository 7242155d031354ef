#pragma once

// The scatter of `group_in_sectors`. A write that covers only some of a 32-byte sector costs the L2
// cache several times as much as a whole one. So a block sorts a tile by bin in shared memory,
// writes out each bin's whole sectors, and holds the rest back to join its next tile.

#include <cstdint>

#include "block/cache.cuh"
#include "block/scan.cuh"
#include "cluster_group/passes.cuh"
#include "cluster_group/room.hpp"

namespace warpgauge::cluster_group {

// A longer tile would not leave a thread's rows in its 64 registers.
inline constexpr int scatter_rows = 25;
inline constexpr int scatter_capacity = scatter_rows * block_threads;
inline constexpr Word nowhere = ~Word{0};

/// A block's shared memory.
struct Stage {
  /// Beside the tile's items, each bin has up to 7 that were held back, and up to 7 empty slots.
  static constexpr int slot_count = scatter_capacity + 2 * (sector_words - 1) * most_bins;
  static constexpr Word one_slot = 1 << 16;
  static_assert(slot_count < one_slot);

  alignas(16) Word slots[slot_count];
  /// A bin has four counters, which the lanes use in turn, so that a hot bin's atomics queue less.
  /// The low half of each counts items, and the high half hands out slots.
  uint4 counters[most_bins];
  Word sector_indices[slot_count / sector_words];  // where in the output each sector goes
  Word warp_totals[block_threads / block::warp_size];

  __device__ Word* counter(Word bin) { return &counters[bin].x + threadIdx.x % 4; }
  /// A thread moves at most 16 bytes at once.
  __device__ uint4& half_sector(Word half) { return reinterpret_cast<uint4*>(slots)[half]; }
};

/// How many places of each part are taken. Whole sectors fill a part from its front, and the items
/// that are still held at the end fill it from its back.
struct Taken {
  Words<Device> front;
  Words<Device> back;
};

/// The items of this thread's bin in shared memory: whole sectors, and then those held back.
struct Run {
  Word first_slot = 0;
  Word whole = 0;
  Word held = 0;
  Word place = 0;  // of the whole sectors, in the part's room

  __device__ Word held_slot() const { return first_slot + whole; }

  /// How many items go out as sectors: all of `whole`, unless its last sector wraps round the room.
  __device__ Word unwrapped(const Room& room, Words<Device> output) const {
    const bool wraps = whole != 0 && place + whole > room.size() - room.lead(output.data());
    return wraps ? whole - sector_words : whole;
  }
};

/// Turns the counts into slots. Each bin's run starts on a sector, with the items that the last
/// tile held back. Returns the number of slots. The whole block calls it.
__device__ inline Word lay_out_runs(Stage& stage, Run& run, Word* front) {
  const uint4 counters = stage.counters[threadIdx.x];
  const Word counts[] = {counters.x % Stage::one_slot, counters.y % Stage::one_slot,
                         counters.z % Stage::one_slot, counters.w % Stage::one_slot};
  const Word carried = run.held;
  // Odd lanes move the two halves in the other order, so that the warp uses all the banks.
  const Word odd = threadIdx.x % 2;
  uint4 halves[2] = {};
  if (carried != 0) {
    halves[0] = stage.half_sector(run.held_slot() / 4 + odd);
    halves[1] = stage.half_sector(run.held_slot() / 4 + 1 - odd);
  }

  const Word items = carried + counts[0] + counts[1] + counts[2] + counts[3];
  run.held = items % sector_words;
  run.whole = items - run.held;
  // The place is not needed until the items are in their slots, which hides this atomic's latency.
  run.place = run.whole != 0 ? atomicAdd(front, run.whole) : 0;
  const auto [first_slot, slot_count] =
      block::scan_threads(run.whole + (run.held != 0 ? sector_words : 0), stage.warp_totals);
  run.first_slot = first_slot;

  if (carried != 0) {
    stage.half_sector(first_slot / 4 + odd) = halves[0];
    stage.half_sector(first_slot / 4 + 1 - odd) = halves[1];
  }
  uint4 firsts;
  firsts.x = (first_slot + carried) * Stage::one_slot;
  firsts.y = firsts.x + counts[0] * Stage::one_slot;
  firsts.z = firsts.y + counts[1] * Stage::one_slot;
  firsts.w = firsts.z + counts[2] * Stage::one_slot;
  stage.counters[threadIdx.x] = firsts;
  return slot_count;
}

/// Gives `count` sectors, from `first` on, their indices in the output, from `index` on. The whole
/// warp calls it, and shares the work of a long run.
__device__ inline void address_sectors(Stage& stage, Word first, Word count, Word index) {
  constexpr Word most_for_one_thread = 24;
  const bool is_long = count > most_for_one_thread;
  if (!is_long) {
#pragma unroll 1
    for (Word i = 0; i < count; ++i) stage.sector_indices[first + i] = index + i * sector_words;
  }
  for (unsigned lanes = __ballot_sync(block::all_lanes, is_long); lanes != 0; lanes &= lanes - 1) {
    const auto from_owner = [&](Word value) {
      return __shfl_sync(block::all_lanes, value, __ffs(lanes) - 1);
    };
    Word* indices = stage.sector_indices + from_owner(first);
    const Word long_count = from_owner(count);
    const Word long_index = from_owner(index);
#pragma unroll 1
    for (Word i = block::lane(); i < long_count; i += block::warp_size) {
      indices[i] = long_index + i * sector_words;
    }
  }
}

/// Says for each sector of this thread's run where it goes. The whole warp calls it.
__device__ inline void address_run(Stage& stage, const Run& run, const Room& room,
                                   Words<Device> output) {
  const Word first = run.first_slot / sector_words;
  const Word count = run.unwrapped(room, output) / sector_words;
  address_sectors(stage, first, count, room.start + room.lead(output.data()) + run.place);
  if (count * sector_words != run.whole) stage.sector_indices[first + count] = nowhere;
  if (run.held != 0) stage.sector_indices[run.held_slot() / sector_words] = nowhere;
}

/// Writes out the sectors that go somewhere, two lanes to each. The whole block calls it.
__device__ inline void write_sectors(Stage& stage, Word slot_count, Words<Device> output) {
#pragma unroll 2
  for (Word half = threadIdx.x; half < slot_count / 4; half += block_threads) {
    const Word index = stage.sector_indices[half / 2];
    if (index == nowhere) continue;
    reinterpret_cast<uint4*>(output.data() + index)[half % 2] = stage.half_sector(half);
  }
}

/// Writes out a sector that wraps round its room, word by word. A part has at most one.
__device__ inline void write_wrapped(const Stage& stage, const Run& run, const Room& room,
                                     Words<Device> output) {
#pragma unroll 1
  for (Word i = run.unwrapped(room, output); i < run.whole; ++i) {
    output[room.index(output.data(), run.place + i)] = stage.slots[run.first_slot + i];
  }
}

/// Writes out the items that are held back, eight lanes to a bin. The whole warp calls it.
__device__ inline void write_held(const Stage& stage, Run& run, const Room& room, Word* back,
                                  Words<Device> output) {
  const Word place = run.held != 0 ? room.size() - run.held - atomicAdd(back, run.held) : 0;
  const Word i = block::lane() % sector_words;
#pragma unroll 1
  for (Word owner = block::lane() / sector_words; owner < block::warp_size;
       owner += block::warp_size / sector_words) {
    const auto from_owner = [&](Word value) { return __shfl_sync(block::all_lanes, value, owner); };
    const Room owners_room{from_owner(room.start), from_owner(room.end)};
    const Word index = owners_room.index(output.data(), from_owner(place) + i);
    const Word slot = from_owner(run.held_slot()) + i;
    if (i < from_owner(run.held)) output[index] = stage.slots[slot];
  }
  run.held = 0;
}

template <class AnyPass>
__global__ void __launch_bounds__(block_threads, 1) scatter_sectors(AnyPass pass, Taken taken) {
  extern __shared__ Stage stages[];
  Stage& stage = stages[0];

  // The count went forwards, so the last of the keys are still in the L2 cache.
  typename AnyPass::Tiles tiles(pass, /*backwards=*/true);
  Tile tile = tiles.next(pass, scatter_capacity);
  Word words[scatter_rows];
  tile.load(pass.input, words);
  stage.counters[threadIdx.x] = {};
  // Held items are moved a sector at a time, so its empty slots are read too.
  for (Word half = threadIdx.x; half < Stage::slot_count / 4; half += block_threads) {
    stage.half_sector(half) = {};
  }
  __syncthreads();

  Run run;
  Room room;
  bool new_parts = true;
  while (tile.size != 0) {
    // A thread that has no bin gets a part too, but never any items.
    const Word part = min(pass.part(tile, threadIdx.x), static_cast<Word>(taken.front.size() - 1));
    if (new_parts) room = {pass.offsets[part], pass.offsets[part + 1]};
    const auto counter = [&](int row) { return stage.counter(words[row] >> pass.shift); };

    // Count each bin's items, and lay out the bins' runs.
    tile.for_each_row<scatter_rows>([&](int row) { atomicAdd(counter(row), 1); });
    __syncthreads();
    const Word slot_count = lay_out_runs(stage, run, &taken.front[part]);
    const Tile next = tiles.next(pass, scatter_capacity);
    // The next tile comes into the L2 cache while this one is sorted.
    if (threadIdx.x == 0) block::prefetch(pass.input.data() + next.first, next.size);
    __syncthreads();

    // Put each item in a slot of its run.
    tile.for_each_row<scatter_rows>([&](int row) {
      const Word slot = atomicAdd(counter(row), Stage::one_slot) / Stage::one_slot;
      stage.slots[slot] = pass.output_word(tile, row, words[row]);
    });
    address_run(stage, run, room, pass.output);
    __syncthreads();

    // The next tile's loads are in flight while this one is written.
    next.load(pass.input, words);
    write_sectors(stage, slot_count, pass.output);
    write_wrapped(stage, run, room, pass.output);

    new_parts = next.first_part != tile.first_part;
    if (new_parts) write_held(stage, run, room, &taken.back[part], pass.output);
    tile = next;
  }
}

}  // namespace warpgauge::cluster_group
