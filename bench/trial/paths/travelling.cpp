// The paths on which data travels: the kernels' own pipeline, on guarded buffers and under a clock.
// `pageable` and `pinned` are its one-chunk case.

#include <algorithm>
#include <map>
#include <numeric>

#include "problem/case_failure.hpp"
#include "problem/contents.hpp"
#include "trial/paths/path.hpp"
#include "warpgauge/internal/pipeline.hpp"

namespace warpgauge::bench {
namespace {

class TravellingPath final : public Path {
 public:
  explicit TravellingPath(const PathSetup& setup) : Path(setup) {
    BufferLayout layout = setup.problem.layout();
    layout.split_unit = std::lcm(layout.split_unit, setup.chunk_unit);
    const std::int64_t device_bytes = setup.session.inventory().free_device_bytes;
    pipelining::PipelineSetup parts{
        layout, setup.kind,
        pipelining::plan_chunks(layout, setup.kind, setup.chunk_items, device_bytes)};
    chunks_ = parts.chunking.chunks;

    MemorySystem& memory = setup.session.memory();
    std::int64_t largest_copy = 0;
    for (int index = 0; index < parts.chunking.lanes; ++index) {
      const std::vector<std::int64_t> sizes = lane_sizes(layout, parts.chunking, index);
      PathLane& added = add_lane();
      added.working.emplace(memory, working_memory(), setup.problem, setup.offset, sizes);
      charge(working_memory(), added.working->seconds_to_allocate());
      parts.lanes.push_back({added.stream, added.working->views()});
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
      // They are described while the GPU is still busy.
      if (variant().returned) to_fetch_ = variant().returned->arrays();
    };
    pipeline_ = make_pipeline(std::move(parts));
    charge(setup.kind.on_gpu ? Memory::pinned : Memory::pageable, watch.seconds());
  }

  std::int64_t chunks() const override { return chunks_; }
  Arrays outputs() const override { return landed_.empty() ? Path::outputs() : landed_; }

 private:
  Sample time_on_wall_clock(bool cold) override {
    using enum pipelining::ChunkOrder;
    // Calls on the default stream could not overlap, but their launches could interleave.
    const bool takes_turns =
        options().sequential_chunks || options().one_call_at_a_time || options().default_stream;
    const auto order = takes_turns ? sequential : any;
    const Stopwatch watch = start_wall_clock(cold);
    try {
      pipeline_->run(caller().views(), order);
    } catch (const pipelining::BadCount& count) {
      throw WrongResult(count.what());
    }
    const double fetching = to_fetch_.empty() ? 0 : fetch_returned();
    Sample sample{.seconds = watch.seconds()};
    to_fetch_.clear();
    if (const auto phases = pipeline_->phases()) {
      const double download = phases->download + fetching;
      const double rest = sample.seconds - phases->upload - phases->kernel - download;
      sample.phases = {phases->upload, phases->kernel, download, std::max(0.0, rest)};
    }
    return sample;
  }

  /// The pipeline cannot know where a variant will allocate its outputs. Returns the seconds that
  /// it took to bring them to the caller's kind of memory.
  double fetch_returned() {
    const Stopwatch watch;
    landed_.clear();
    for (const Array& output : to_fetch_) {
      const std::span<std::byte> bytes = output.footprint();
      if (const std::optional<Array> home = in_callers_buffer(output)) {
        landed_.push_back(*home);
        continue;
      }
      if (std::ssize(bytes) > output.bytes()) throw Unsupported(output.name + has_gaps);
      std::shared_ptr<std::byte>& room = landings_[{landed_.size(), bytes.size()}];
      if (!room) room = setup().session.memory().allocate(caller().memory(), std::ssize(bytes));
      queue_copy({room.get(), bytes.data(), std::ssize(bytes)}, stream());
      landed_.push_back(output.moved_to(room.get(), caller().memory()));
    }
    check(cudaStreamSynchronize(stream()), "fetching the outputs");
    return watch.seconds();
  }

  /// An output that lies in an argument has come back with it.
  std::optional<Array> in_callers_buffer(const Array& output) const {
    const std::byte* start = output.footprint().data();
    const RawViews& working = working_buffers().views();
    const auto buffer = buffer_holding(setup().problem, working, start);
    if (!buffer || !setup().problem.buffers[*buffer].is_written()) return std::nullopt;
    const GuardedBuffer& home = caller()[*buffer];
    return output.moved_to(home.data() + (start - working[*buffer].data), home.memory());
  }

  Arrays to_fetch_;
  Arrays landed_;
  // Rivals share these, since the speed of a copy depends on the pages that it meets.
  std::map<std::pair<std::size_t, std::size_t>, std::shared_ptr<std::byte>>
      landings_;  // by position and bytes
  std::int64_t chunks_ = 1;
  std::optional<Stager> stager_;
  std::unique_ptr<pipelining::Pipeline> pipeline_;
};

}  // namespace

std::unique_ptr<Path> make_travelling_path(const PathSetup& setup) {
  return std::make_unique<TravellingPath>(setup);
}

}  // namespace warpgauge::bench
