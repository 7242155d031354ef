#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

#include "warpgauge/detail/chunking.hpp"
#include "warpgauge/internal/staging.hpp"

// Takes host memory to a variant and back: each chunk is copied in, worked on and copied out. The
// harness's host paths and HostRunner are both this code. Programs want warpgauge/kernels/host.hpp.

namespace warpgauge::pipelining {

/// Where a variant works on one chunk at a time.
struct LaneSetup {
  cudaStream_t stream = nullptr;  // null on the CPU
  RawViews buffers;               // as long as `lane_sizes` says
};

/// What a pipeline works with. It owns none of the things that these refer to.
struct PipelineSetup {
  BufferLayout layout;
  const PathKind& path;
  Chunking chunking;
  std::vector<LaneSetup> lanes{};
  Stager* stager = nullptr;  // for a staged path, with a ring for each lane
  /// Gives the host memory in which counts and partial sums land.
  std::function<std::shared_ptr<std::byte>(Memory, std::int64_t bytes)> allocate{};
  /// Calls the variant on a chunk. Several threads may call it at once, each for its own lane.
  std::function<void(int lane, const RawViews& views, Range items)> compute{};
};

/// A variant gave a count that cannot be right.
struct BadCount : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct PhaseSeconds {
  double upload = 0;
  double kernel = 0;
  double download = 0;
};

class Pipeline {
 public:
  virtual ~Pipeline() = default;
  /// Returns once the outputs are in the caller's buffers. If it throws, no copy is still on its
  /// way. Copies overlap in either `order`.
  virtual void run(const RawViews& caller, ChunkOrder order) = 0;
  /// Those of the latest call, on a path that copies everything at once.
  virtual std::optional<PhaseSeconds> phases() const = 0;
};

/// For the current device.
std::unique_ptr<Pipeline> make_pipeline(PipelineSetup setup);

}  // namespace warpgauge::pipelining
