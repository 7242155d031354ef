// Each pass counts the parts, scans the counts, and scatters. Any order within a
// part is right, so places come from atomics, which cost far less than a stable sort's ranking.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "block/cache.cuh"
#include "block/early_start.cuh"
#include "block/scan.cuh"
#include "clusters/partition.hpp"
#include "clusters/pass.cuh"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::clusters {
namespace {

constexpr int most_replica_bits = 5;  // a counter for each lane

// The longer a tile, the longer the run that it writes to each part. Short tiles are for small
// inputs, small parts and small shared memories.
using ShortTile = Tile<512, 6>;
using CountedTile = Tile<512, 32>;
// With few parts the runs are long anyway, and two blocks to a multiprocessor take turns at memory.
using FewPartsTile = Tile<512, 32>;
constexpr int few_parts = 128;

// A bound of 1024 threads limits each to 64 registers, which two blocks of FewPartsTile need.
template <class AnyTile>
constexpr int launch_bound = std::is_same_v<AnyTile, FewPartsTile> ? 1024 : AnyTile::threads;

template <class AnyTile>
__global__ void __launch_bounds__(AnyTile::threads) count_parts(Pass pass) {
  __shared__ Word counts[counters + 1];
  block::let_next_kernel_start();
  const AnyTile tile(pass.keys.size(), blockIdx.x);
  Word keys[AnyTile::rows];
  tile.load(pass.keys, keys);
  const Window window(pass, tile.first, counters);
  for (int bin = threadIdx.x; bin <= counters; bin += AnyTile::threads) counts[bin] = 0;
  __syncthreads();

  // One counter for a bin is enough: from Ampere on, lanes that add 1 to it are merged into one.
#pragma unroll
  for (const Word key : keys) atomicAdd(&counts[window.bin(key)], 1);
  __syncthreads();

  block::wait_for_earlier_kernels();
  for (int bin = threadIdx.x; bin < counters; bin += AnyTile::threads) {
    if (counts[bin] != 0) atomicAdd(&pass.cursors()[window.first_part + bin], counts[bin]);
  }
  const Word padding = tile.capacity - tile.size;
  if (counts[counters] > padding) place_strays(pass, tile, window, [](std::int64_t, Word) {});
}

/// An item as it waits in shared memory.
struct alignas(8) KeyAndPayload {
  using LongTile = Tile<1024, 16>;
  Word key;
  Word payload;
};

/// The same where only indices are written. It is half the size, so a tile can be twice as long.
struct alignas(4) CounterAndItem {
  using LongTile = Tile<1024, 32>;
  std::uint16_t counter;
  std::uint16_t item;
};

/// `high << 16 | low`, in a form that the compiler does not take apart into two registers again.
__device__ Word pack(Word high, Word low) { return __byte_perm(low, high, 0x5410); }

/// Where a slot lies in shared memory. If a whole tile is in one part, the lanes' slots are a power
/// of two apart, and without this would all be in one bank.
__device__ Word spread(Word slot) { return slot ^ (slot / 512 % block::warp_size); }

/// What `scatter_parts` keeps in shared memory beside the items.
template <int Threads>
struct Tables {
  /// Each counter's count, and later its first slot. The counters of the spare bin come last.
  alignas(16) Word slots[counters + (1 << most_replica_bits)];
  Word slot_to_place[counters];  // for each bin, what to add to a slot for its place in the output
  Word warp_totals[Threads / block::warp_size];
};

/// Gives each counter its first slot, and returns the number of slots. The whole block calls it.
template <int Threads>
__device__ Word assign_slots(Tables<Threads>& tables) {
  struct alignas(sizeof(Word) * counters / Threads) Own {
    Word counts[counters / Threads];
  };
  Own& shared = reinterpret_cast<Own*>(tables.slots)[threadIdx.x];
  Own own = shared;
  Word sum = 0;
#pragma unroll
  for (const Word count : own.counts) sum += count;
  auto [before, total] = block::scan_threads(sum, tables.warp_totals);
#pragma unroll
  for (Word& count : own.counts) {
    before += count;
    count = before - count;
  }
  shared = own;
  if (threadIdx.x < 1 << most_replica_bits) tables.slots[counters + threadIdx.x] = total;
  __syncthreads();
  return total;
}

/// Sorts a tile by part in shared memory, so that it goes out in runs of neighbouring words. With
/// few parts, each has 2^replica_bits counters, so that a warp's atomics do not queue at one.
template <class Staged, class AnyTile>
__global__ void __launch_bounds__(launch_bound<AnyTile>)
    scatter_parts(Pass pass, int replica_bits, int lookahead) {
  constexpr bool indices_only = std::is_same_v<Staged, CounterAndItem>;
  constexpr int counters_per_thread = counters / AnyTile::threads;
  extern __shared__ KeyAndPayload staging[];
  __shared__ Tables<AnyTile::threads> tables;
  auto* staged = reinterpret_cast<Staged*>(staging);

  // Load the tile, and clear the counters. If only keys are read, the tiles are taken backwards,
  // because the count has left the last ones in the L2 cache.
  const AnyTile tile(pass.keys.size(), indices_only ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
  Word keys[AnyTile::rows];
  Word payloads[AnyTile::rows];
  tile.load(pass.keys, keys);
  if (!indices_only && !pass.payloads.empty()) {
    tile.load(pass.payloads, payloads);
  } else {
#pragma unroll
    for (int row = 0; row < AnyTile::rows; ++row) payloads[row] = tile.first + tile.item(row);
  }
  const Window window(pass, tile.first, counters >> replica_bits);
  const Word replica = threadIdx.x & ((1U << replica_bits) - 1);
  for (int counter = threadIdx.x; counter < counters; counter += AnyTile::threads) {
    tables.slots[counter] = 0;
  }
  __syncthreads();

  // Rank each item among those of its counter. Both numbers fit one register.
  Word ranked[AnyTile::rows];
#pragma unroll
  for (int row = 0; row < AnyTile::rows; ++row) {
    const Word counter = (window.bin(keys[row]) << replica_bits) + replica;
    ranked[row] = pack(counter, atomicAdd(&tables.slots[counter], 1));
  }
  __syncthreads();
  const Word staged_items = assign_slots(tables);

  // Reserve a run of the output for each bin. The next step hides these atomics' latency.
  block::wait_for_earlier_kernels();
  Word first_slots[counters_per_thread] = {};
  Word first_places[counters_per_thread] = {};
#pragma unroll
  for (int i = 0; i < counters_per_thread; ++i) {
    const Word bin = tile.item(i);
    if (bin >= window.bins) continue;
    first_slots[i] = tables.slots[bin << replica_bits];
    const Word count = tables.slots[(bin + 1) << replica_bits] - first_slots[i];
    if (count != 0) first_places[i] = atomicAdd(&pass.cursors()[window.first_part + bin], count);
  }

  // Start to fetch the keys of a block that is about to run.
  if (std::is_same_v<AnyTile, FewPartsTile> && threadIdx.x == 0 && tile.first >= lookahead) {
    block::prefetch(&pass.keys[tile.first - lookahead], tile.size);
  }

  // Put each item in its slot in shared memory.
#pragma unroll
  for (int row = 0; row < AnyTile::rows; ++row) {
    const Word counter = ranked[row] >> 16;
    const Word slot = tables.slots[counter] + (ranked[row] & 0xffff);
    if (slot >= staged_items) continue;
    if constexpr (indices_only) {
      staged[spread(slot)] = {static_cast<std::uint16_t>(counter),
                              static_cast<std::uint16_t>(tile.item(row))};
    } else {
      staged[slot] = {keys[row], payloads[row]};
    }
  }
#pragma unroll
  for (int i = 0; i < counters_per_thread; ++i) {
    tables.slot_to_place[tile.item(i)] = first_places[i] - first_slots[i];
  }
  __syncthreads();

  // Write the slots out in order, and then the strays.
  const auto store = [&](Word place, Word key, Word payload) {
    if (!indices_only && !pass.keys_out.empty()) pass.keys_out[place] = key;
    pass.payloads_out[place] = payload;
  };
#pragma unroll 8
  for (Word slot = threadIdx.x; slot < staged_items; slot += AnyTile::threads) {
    const Staged item = staged[indices_only ? spread(slot) : slot];
    if constexpr (indices_only) {
      store(slot + tables.slot_to_place[item.counter >> replica_bits], 0, tile.first + item.item);
    } else {
      store(slot + tables.slot_to_place[window.bin(item.key)], item.key, item.payload);
    }
  }
  if (staged_items == static_cast<Word>(tile.size)) return;
  place_strays(pass, tile, window, [&](std::int64_t i, Word place) {
    store(place, pass.keys[i], pass.payloads.empty() ? static_cast<Word>(i) : pass.payloads[i]);
  });
}

/// Whether there are enough such tiles for the GPU, and a typical one has bins for all its parts.
template <class LongTile>
bool suits(const Pass& pass, const Context<Device>& context) {
  const std::int64_t tiles = ceil_div(pass.keys.size(), LongTile::capacity);
  if (tiles < context.gpu().multiprocessors / 2) return false;
  if (pass.grouped_shift == Pass::ungrouped) return true;
  return pass.parts() / tiles + (1 << (pass.grouped_shift - pass.shift)) <= counters;
}

template <class AnyTile>
Grid grid_for(const Pass& pass, std::size_t bytes_per_item, const Context<Device>& context) {
  const unsigned blocks = blocks_for(pass.keys.size(), AnyTile::capacity);
  return block::starting_early({blocks, AnyTile::threads, bytes_per_item * AnyTile::capacity},
                               context);
}

void count(const Pass& pass, const Context<Device>& context) {
  if (suits<CountedTile>(pass, context)) {
    launch(count_parts<CountedTile>, grid_for<CountedTile>(pass, 0, context), context, pass);
  } else {
    launch(count_parts<ShortTile>, grid_for<ShortTile>(pass, 0, context), context, pass);
  }
}

template <class Staged, class LongTile = Staged::LongTile>
void scatter(const Pass& pass, const Context<Device>& context) {
  constexpr int long_bytes =
      sizeof(Staged) * LongTile::capacity + sizeof(Tables<LongTile::threads>);
  const int replica_bits =
      std::clamp(key_bits(counters) - key_bits(pass.parts()), 0, most_replica_bits);
  // This is half of the items that the running blocks of FewPartsTile hold.
  const int lookahead = context.gpu().multiprocessors * FewPartsTile::capacity;
  if (suits<LongTile>(pass, context) && long_bytes <= context.gpu().shared_memory_per_block) {
    launch(scatter_parts<Staged, LongTile>, grid_for<LongTile>(pass, sizeof(Staged), context),
           context, pass, replica_bits, lookahead);
  } else {
    launch(scatter_parts<Staged, ShortTile>, grid_for<ShortTile>(pass, sizeof(Staged), context),
           context, pass, replica_bits, lookahead);
  }
}

void run(const Pass& pass, const Context<Device>& context) {
  const Counters cursors(pass.offsets, context);
  count(pass, context);
  cursors.scan_from(1, context);
  if (!pass.payloads.empty() || !pass.keys_out.empty()) {
    scatter<KeyAndPayload>(pass, context);
  } else if (pass.parts() <= few_parts) {
    scatter<CounterAndItem, FewPartsTile>(pass, context);
  } else {
    scatter<CounterAndItem>(pass, context);
  }
}

}  // namespace

void partition(const Partition& job, const Context<Device>& context) {
  const std::int64_t n = job.keys.size();
  const int bits = key_bits(job.parts());
  // A tile may straddle two parts of the pass before, so each of them gets only half the counters.
  const int passes = job.parts() <= counters ? 1 : ceil_div(bits, key_bits(counters / 2));
  // The items alternate between the outputs and scratch, so that the last pass writes the outputs.
  const Words<Device> spare_payloads = passes > 1 ? context.scratch<Word>(n) : Words<Device>{};

  Pass pass{job};
  for (int later = passes - 1; later >= 0; --later) {
    const int later_bits = bits * later / passes;
    pass.shift = job.shift + later_bits;
    pass.keys_out = later == 0 ? job.keys_out : context.scratch<Word>(n);
    pass.payloads_out = later % 2 == 0 ? job.payloads_out : spare_payloads;
    // Only the last pass's offsets are wanted, so the earlier ones borrow their room.
    pass.offsets = job.offsets.subview(0, parts_for(job.parts(), later_bits) + 1);
    run(pass, context);

    pass.keys = pass.keys_out;
    pass.payloads = pass.payloads_out;
    pass.grouped_shift = pass.shift;
  }
}

}  // namespace warpgauge::clusters
