#pragma once

#include <cstdint>

#include "warpgauge/detail/chunking.hpp"

namespace warpgauge::pipelining {

/// What happens to a chunk, in this order. It holds its lane from `send` until `finish` returns.
class Stages {
 public:
  virtual ~Stages() = default;
  /// Starts the upload.
  virtual void send(std::int64_t chunk) = 0;
  /// Calls the variant, which may block until it is done.
  virtual void compute(std::int64_t chunk) = 0;
  /// Starts the download.
  virtual void fetch(std::int64_t chunk) = 0;
  /// Waits for the download.
  virtual void finish(std::int64_t chunk) = 0;
  /// Whether another thread has failed.
  virtual bool abandoned() const = 0;
};

/// Takes chunks `thread`, `thread + threads`, ... through the stages. Every free lane of the thread
/// has its upload queued before a variant is called, so the link stays busy while that blocks.
void drive_lanes(const Chunking& chunking, int thread, Stages& stages);

}  // namespace warpgauge::pipelining
