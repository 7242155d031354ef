#pragma once

#include <cstdint>
#include <vector>

#include "warpgauge/core/buffers.hpp"
#include "warpgauge/core/path.hpp"

namespace warpgauge::pipelining {

using core::Memory;
using core::PathKind;
using core::Travel;

/// When a variant may be called on a chunk.
enum class ChunkOrder {
  any,         // while it is still at work on other chunks
  sequential,  // once the chunk before is finished, and with the `context.state` that it left
};

/// How a path cuts a problem's items.
struct Chunking {
  std::int64_t items = 0;
  std::int64_t chunk_items = 1;
  std::int64_t chunks = 1;
  int lanes = 1;
  int threads = 1;             // one for all the lanes, or one for each
  std::vector<Range> taper{};  // the last chunks, where they differ from the rest

  Range chunk(std::int64_t index) const;
  /// The same on every call, so that arenas can freeze.
  int lane_of(std::int64_t index) const { return static_cast<int>(index % lanes); }
};

/// A plain path is the one-chunk case. `requested_items` overrides the choice of a chunk's length;
/// otherwise chunks shrink until every lane, with room for scratch, fits `device_bytes`.
Chunking plan_chunks(const BufferLayout& layout, const PathKind& path, std::int64_t requested_items,
                     std::int64_t device_bytes);

/// An input that every chunk reads whole. It travels once, into the first lane.
bool is_shared(const BufferSpec& buffer);

/// The elements of each buffer that lane `lane` must be able to hold.
std::vector<std::int64_t> lane_sizes(const BufferLayout& layout, const Chunking& chunking,
                                     int lane);

/// The least GPU memory in which the path can run, without scratch.
std::int64_t least_device_bytes(const BufferLayout& layout, const PathKind& path);

}  // namespace warpgauge::pipelining
