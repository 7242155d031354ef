#include "pipeline/schedule.hpp"

#include <algorithm>

#include "warpgauge/internal/nvtx.hpp"

namespace warpgauge::pipelining {

void drive_lanes(const Chunking& chunking, int thread, Stages& stages) {
  const int step = chunking.threads;
  std::int64_t unsent = thread;
  std::int64_t unfinished = thread;
  for (std::int64_t chunk = thread; chunk < chunking.chunks && !stages.abandoned(); chunk += step) {
    for (; unsent < std::min(chunking.chunks, unfinished + chunking.lanes); unsent += step) {
      const NvtxRange range("h2d");
      stages.send(unsent);
    }
    stages.compute(chunk);

    const NvtxRange range("d2h");
    stages.fetch(chunk);
    // If the next chunk has another lane, this one comes down while that one is worked on.
    const bool overlaps_next = chunking.lanes > step && chunk + step < chunking.chunks;
    const std::int64_t last_to_finish = overlaps_next ? chunk - step : chunk;
    for (; unfinished <= last_to_finish; unfinished += step) stages.finish(unfinished);
  }
}

}  // namespace warpgauge::pipelining
