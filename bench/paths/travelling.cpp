// The paths on which data travels: the kernels' own pipeline, on guarded buffers and under a clock.
// `pageable` and `pinned` are its one-chunk case.

#include <algorithm>

#include "paths/path.hpp"
#include "validation/case_failure.hpp"
#include "warpgauge/kernels/pipeline/pipeline.hpp"

namespace warpgauge::bench {
namespace {

class TravellingPath final : public Path {
 public:
  explicit TravellingPath(const PathSetup& setup) : Path(setup) {
    const BufferLayout layout = setup.problem.layout();
    const std::int64_t device_bytes = setup.session.inventory().free_device_bytes;
    pipelining::PipelineSetup parts{
        layout, setup.kind,
        pipelining::plan_chunks(layout, setup.kind, setup.chunk_items, device_bytes)};
    chunks_ = parts.chunking.chunks;

    MemorySystem& memory = setup.session.memory();
    std::int64_t largest_copy = 0;
    for (int index = 0; index < parts.chunking.lanes; ++index) {
      const std::vector<std::int64_t> sizes = lane_sizes(layout, parts.chunking, index);
      Lane& added = add_lane();
      added.working.emplace(memory, working_memory(), setup.problem, sizes, setup.offset);
      charge(working_memory(), added.working->seconds_to_allocate());
      parts.lanes.push_back({added.queue(), added.working->views()});
      for (std::size_t i = 0; i < sizes.size(); ++i) {
        largest_copy = std::max(largest_copy, sizes[i] * layout.buffers[i].element_bytes);
      }
    }

    const Stopwatch watch;
    if (setup.kind.is_staged()) {
      parts.stager = &stager_.emplace(memory.device(), largest_copy, parts.chunking.lanes);
    }
    parts.allocate = [&memory](Memory kind, std::int64_t bytes) {
      return memory.allocate(kind, bytes);
    };
    parts.compute = [this](int lane, const RawViews& views, Range items) {
      call(lane, views, items);
    };
    pipeline_ = make_pipeline(std::move(parts));
    charge(setup.kind.on_gpu ? Memory::pinned : Memory::pageable, watch.seconds());
  }

  std::int64_t chunks() const override { return chunks_; }

  Sample run(bool cold, std::optional<unsigned char> /*late_poison*/) override {
    using enum pipelining::ChunkOrder;
    const auto order = variant().entry.options.sequential_chunks ? sequential : any;
    const Stopwatch watch = start_wall_clock(cold);
    try {
      pipeline_->run(caller().views(), order);
    } catch (const pipelining::BadCount& count) {
      throw WrongResult(count.what());
    }
    Sample sample = stop_wall_clock(watch);
    if (const auto phases = pipeline_->phases()) {
      const auto [upload, kernel, download] = *phases;
      const double rest = std::max(0.0, sample.seconds - upload - kernel - download);
      sample.phases = {upload, kernel, download, rest};
    }
    return sample;
  }

 private:
  std::int64_t chunks_ = 1;
  std::optional<Stager> stager_;
  std::unique_ptr<pipelining::Pipeline> pipeline_;
};

}  // namespace

std::unique_ptr<Path> make_travelling_path(const PathSetup& setup) {
  return std::make_unique<TravellingPath>(setup);
}

}  // namespace warpgauge::bench
