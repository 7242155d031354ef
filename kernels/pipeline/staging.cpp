#include "warpgauge/internal/staging.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "cpu/streaming.hpp"
#include "warpgauge/core/parallel.hpp"

namespace warpgauge::pipelining {
namespace {

// Long enough to hide a copy's latency. Longer slots gain little, and take longer to pin.
constexpr std::int64_t full_slot_bytes = 1 << 20;

std::int64_t threads_for(std::int64_t bytes, std::int64_t available) {
  return std::clamp<std::int64_t>(bytes / full_slot_bytes, 1, available);
}

std::vector<Copy> pieces_of(std::span<const Copy> copies, std::int64_t most_bytes) {
  std::vector<Copy> pieces;
  for (const Copy& copy : copies) {
    for (std::int64_t at = 0; at < copy.bytes; at += most_bytes) {
      pieces.push_back({copy.to + at, copy.from + at, std::min(most_bytes, copy.bytes - at)});
    }
  }
  return pieces;
}

}  // namespace

void queue_copy(Copy copy, cudaStream_t stream) {
  if (copy.bytes == 0) return;
  check(cudaMemcpyAsync(copy.to, copy.from, copy.bytes, cudaMemcpyDefault, stream), "copying");
}

std::shared_ptr<std::byte> allocate_pinned(std::int64_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped),
        "pinning " + std::to_string(bytes) + " bytes");
  return {static_cast<std::byte*>(memory), cudaFreeHost};
}

StagingRing::StagingRing(std::int64_t slot_bytes)
    : slot_bytes_(slot_bytes), memory_(allocate_pinned(slots * slot_bytes)) {}

void StagingRing::upload(Copy copy, cudaStream_t stream) {
  for (const Copy& piece : pieces_of({&copy, 1}, slot_bytes_)) {
    done_[turn_ % slots].synchronize();
    // The GPU reads a line from memory faster than it takes one out of this core's cache.
    cpu::StreamingWriter().copy(slot(turn_), piece.from, piece.bytes);
    queue_copy({piece.to, slot(turn_), piece.bytes}, stream);
    done_[turn_ % slots].record(stream);
    ++turn_;
  }
}

void StagingRing::download_all(std::span<const Copy> copies, cudaStream_t stream) {
  const std::vector<Copy> pieces = pieces_of(copies, slot_bytes_);
  const auto request = [&](std::int64_t i) {
    if (i >= std::ssize(pieces)) return;
    queue_copy({slot(i), pieces[i].from, pieces[i].bytes}, stream);
    done_[i % slots].record(stream);
  };
  for (int i = 0; i < slots; ++i) request(i);
  for (std::int64_t i = 0; i < std::ssize(pieces); ++i) {
    done_[i % slots].synchronize();
    cpu::StreamingWriter().copy(pieces[i].to, slot(i), pieces[i].bytes);
    request(i + slots);
  }
}

int Stager::most_threads() { return std::min(usable_cores(), 16); }

Stager::Stager(int device, std::int64_t largest_copy, int min_rings) : device_(device) {
  const std::int64_t slot_bytes = std::clamp<std::int64_t>(largest_copy, 256, full_slot_bytes);
  const auto rings = std::max<std::int64_t>(min_rings, threads_for(largest_copy, most_threads()));
  for (std::int64_t i = 0; i < rings; ++i) lanes_.push_back({StagingRing(slot_bytes)});
}

void Stager::spread(Copy copy, void (StagingRing::*move)(Copy, cudaStream_t)) {
  const std::int64_t threads = threads_for(copy.bytes, std::ssize(lanes_));
  const std::int64_t share = ceil_div(copy.bytes, threads);
  parallel_for(
      threads,
      [&](std::int64_t i) {
        check(cudaSetDevice(device_), "choosing the device");
        const std::int64_t at = i * share;
        Lane& lane = lanes_[i];
        (lane.ring.*move)({copy.to + at, copy.from + at, std::min(share, copy.bytes - at)},
                          lane.stream.get());
        lane.stream.synchronize();
      },
      1);
}

}  // namespace warpgauge::pipelining
