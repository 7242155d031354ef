#pragma once

#include <array>
#include <memory>
#include <span>

#include "warpgauge/detail/chunking.hpp"
#include "warpgauge/internal/staging.hpp"

namespace warpgauge::pipelining {

/// Carries a lane's copies between the caller's buffers and its own. Copies are ordered with the
/// work on the lane's stream, and may still be on their way when these return.
class Link {
 public:
  virtual ~Link() = default;
  virtual void upload(std::span<const Copy> copies, int lane, cudaStream_t stream) = 0;
  virtual void download(std::span<const Copy> copies, int lane, cudaStream_t stream) = 0;
  /// Before the lanes start, while every thread is free. Returns once the copies have arrived.
  virtual void upload_shared(std::span<const Copy> copies, cudaStream_t stream);
};

/// A head of a few bytes, and a rest that starts on a cache line. A long download that starts
/// inside one slows the uploads beside it, and appended outputs start anywhere. A short copy stays
/// whole.
std::array<Copy, 2> split_at_cache_line(Copy download);

std::unique_ptr<Link> make_link(const PathKind& path, const Chunking& chunking, Stager* stager);

}  // namespace warpgauge::pipelining
