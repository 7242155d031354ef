#include "warpgauge/detail/chunking.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "warpgauge/internal/staging.hpp"

namespace warpgauge::pipelining {
namespace {

// Enough that one lane uploads and one downloads while the others compute or wait their turn.
constexpr int pinned_lanes = 4;
// Staging is bound by the threads' memcpy, so each needs several chunks to keep it busy.
constexpr std::int64_t chunks_per_staging_lane = 8;
constexpr std::int64_t least_chunk_bytes = 2 << 20;
constexpr std::int64_t most_chunk_bytes = 64 << 20;
constexpr double least_tapered_bytes = 6 << 20;
constexpr std::int64_t aligned_items = 4096;   // keeps copies on page boundaries
constexpr std::int64_t scratch_allowance = 4;  // a sort needs several copies of its input

/// The bytes that chunks divide among them, that each lane holds, and that are held once.
struct Footprint {
  std::int64_t divided = 0;
  std::int64_t each_lane = 0;
  std::int64_t once = 0;
};

Footprint footprint(const BufferLayout& layout) {
  Footprint sum;
  for (const BufferSpec& buffer : layout.buffers) {
    if (buffer.shape.split == Split::summed) {
      sum.each_lane += buffer.bytes();
    } else if (buffer.shape.split == Split::whole) {
      sum.once += buffer.bytes();
    } else {
      sum.divided += buffer.bytes();
    }
  }
  return sum;
}

std::int64_t guard_bytes(const BufferLayout& layout) {
  constexpr std::int64_t for_each_buffer = 64 << 10;  // room for the harness's guard bands
  return for_each_buffer * std::ssize(layout.buffers);
}

/// Overlap hides the shorter direction and the kernel, except for one chunk's share of them, while
/// every chunk pays for its own copies. The sum of the two is least at a square root.
std::int64_t chunks_worth_having(const BufferLayout& layout) {
  // Costs, as the bytes that the link could move in that time.
  constexpr double start_of_a_copy = 256 << 10;
  constexpr double kernel_per_byte = 0.125;  // a guess: a plan cannot know the variant's speed
  double up = 0;
  double down = 0;
  int copies = 0;
  for (const BufferSpec& buffer : layout.buffers) {
    if (is_shared(buffer)) continue;
    up += buffer.is_read() ? static_cast<double>(buffer.bytes()) : 0;
    down += buffer.is_written() ? static_cast<double>(buffer.bytes()) : 0;
    copies += buffer.role == Role::in_out ? 2 : 1;
  }
  const double hidden = std::min(up, down) + kernel_per_byte * (up + down);
  return std::max(1L, std::lround(std::sqrt(hidden / (copies * start_of_a_copy))));
}

/// Nothing overlaps the last chunk's kernel and download, so the chunks halve towards the end.
void taper_off(Chunking& chunking, std::int64_t unit, double bytes_per_item) {
  const std::int64_t untouched = chunking.items / chunking.chunk_items - 1;
  const std::int64_t first = untouched * chunking.chunk_items;
  std::vector<Range> taper{{first, chunking.items - first}};
  for (;;) {
    const Range rest = taper.back();
    const std::int64_t half = std::min(chunking.chunk_items, ceil_div(rest.count, 2 * unit) * unit);
    if (static_cast<double>(rest.count - half) * bytes_per_item < least_tapered_bytes) break;
    taper.back().count = half;
    taper.push_back({rest.first + half, rest.count - half});
  }
  if (taper.back().count > chunking.chunk_items) return;
  chunking.chunks = untouched + std::ssize(taper);
  chunking.taper = std::move(taper);
}

}  // namespace

Range Chunking::chunk(std::int64_t index) const {
  if (const std::int64_t step = index - (chunks - std::ssize(taper)); step >= 0) return taper[step];
  const std::int64_t first = index * chunk_items;
  return {first, std::min(chunk_items, items - first)};
}

bool is_shared(const BufferSpec& buffer) {
  return buffer.role == Role::input && buffer.shape.split == Split::whole;
}

Chunking plan_chunks(const BufferLayout& layout, const PathKind& path, std::int64_t requested_items,
                     std::int64_t device_bytes) {
  if (!path.takes_chunks() || !layout.splits() || layout.items == 0) {
    return {.items = layout.items, .chunk_items = layout.items};
  }

  const bool staged = path.is_staged();
  std::int64_t lanes = staged ? Stager::most_lanes() : pinned_lanes;
  const Footprint bytes = footprint(layout);
  std::int64_t chunk_items = requested_items;
  if (chunk_items == 0) {
    const std::int64_t wanted =
        staged ? chunks_per_staging_lane * lanes : chunks_worth_having(layout);
    std::int64_t chunk_bytes =
        std::clamp(bytes.divided / wanted, least_chunk_bytes, most_chunk_bytes);
    // Summed outputs come back whole from every chunk, and must stay a small part of its traffic.
    chunk_bytes = std::max(chunk_bytes, 8 * bytes.each_lane);

    const std::int64_t room = device_bytes - bytes.once;
    const std::int64_t fixed = scratch_allowance * (bytes.each_lane + guard_bytes(layout));
    lanes = std::clamp<std::int64_t>(room / (2 * fixed), 1, lanes);
    chunk_bytes = std::min(chunk_bytes, (room / lanes - fixed) / scratch_allowance);
    const double share = static_cast<double>(std::max<std::int64_t>(chunk_bytes, 64 << 10)) /
                         static_cast<double>(std::max<std::int64_t>(bytes.divided, 1));
    chunk_items =
        static_cast<std::int64_t>(std::min(share, 1.0) * static_cast<double>(layout.items));
    if (chunk_items > aligned_items && share < 1) chunk_items -= chunk_items % aligned_items;
  }
  chunk_items = std::clamp<std::int64_t>(chunk_items, 1, layout.items);
  chunk_items = ceil_div(chunk_items, layout.split_unit) * layout.split_unit;
  const std::int64_t chunks = ceil_div(layout.items, chunk_items);
  const auto used_lanes = static_cast<int>(std::min(lanes, chunks));
  // Copies from pinned memory need no thread, and the link would idle whenever one lacked a core.
  const int threads = path.memory == Memory::pinned ? 1 : used_lanes;
  Chunking chunking{layout.items, chunk_items, chunks, used_lanes, threads};
  // Large summed outputs rule it out, as each further chunk would bring them back whole.
  if (requested_items == 0 && threads < used_lanes && bytes.each_lane < least_chunk_bytes) {
    taper_off(chunking, layout.split_unit > 1 ? layout.split_unit : aligned_items,
              static_cast<double>(bytes.divided) / static_cast<double>(layout.items));
  }
  return chunking;
}

std::vector<std::int64_t> lane_sizes(const BufferLayout& layout, const Chunking& chunking,
                                     int lane) {
  std::vector<std::int64_t> sizes;
  for (const BufferSpec& buffer : layout.buffers) {
    std::int64_t& size = sizes.emplace_back();
    if (is_shared(buffer) && lane > 0) continue;
    for (std::int64_t index = lane; index < chunking.chunks; index += chunking.lanes) {
      size = std::max(size, buffer.elements_for(chunking.chunk(index)).count);
    }
  }
  return sizes;
}

std::int64_t least_device_bytes(const BufferLayout& layout, const PathKind& path) {
  if (!path.on_gpu || (path.crosses_link() && path.travel == Travel::none)) return 0;
  const Footprint bytes = footprint(layout);
  const bool in_chunks = path.travel == Travel::pipelined && layout.splits();
  std::int64_t least = bytes.once + bytes.each_lane + guard_bytes(layout);
  if (!in_chunks) least += bytes.divided;
  for (const BufferSpec& buffer : layout.buffers) {
    if (buffer.role == Role::in_out && path.is_resident()) least += buffer.bytes();
  }
  return least;
}

}  // namespace warpgauge::pipelining
