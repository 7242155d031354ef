#include "warpgauge/internal/pipeline.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <exception>
#include <thread>

#include <omp.h>

#include "pipeline/append_order.hpp"
#include "pipeline/link.hpp"
#include "pipeline/schedule.hpp"
#include "warpgauge/core/parallel.hpp"
#include "warpgauge/internal/nvtx.hpp"

namespace warpgauge::pipelining {
namespace {

/// A lane's host memory for one summed output.
struct LaneSum {
  std::shared_ptr<std::byte> latest;  // from the chunk that has just finished
  std::shared_ptr<std::byte> total;   // over the lane's chunks
};

class ChunkPipeline final : public Pipeline, private Stages {
 public:
  explicit ChunkPipeline(PipelineSetup setup)
      : setup_(std::move(setup)),
        buffers_(setup_.layout.buffers),
        chunking_(setup_.chunking),
        link_(make_link(setup_.path, chunking_, setup_.stager)) {
    if (setup_.path.on_gpu) check(cudaGetDevice(&device_), "finding the current device");
    for (int index = 0; index < chunking_.lanes; ++index) tallies_.push_back(make_tallies());
    if (setup_.path.travel == Travel::copied) marks_.resize(4);
  }

  void run(const RawViews& caller, ChunkOrder order) override {
    caller_ = caller;
    sequential_ = order == ChunkOrder::sequential && chunks() > 1;
    computed_ = 0;
    mark(0);
    if (chunks() > 1) upload_shared_inputs();
    order_.emplace(buffers_.size());
    run_threads();
    combine();
  }

  std::optional<PhaseSeconds> phases() const override {
    if (marks_.empty()) return std::nullopt;
    const auto after = [&](int mark) { return marks_[mark + 1].seconds_since(marks_[mark]); };
    return PhaseSeconds{.upload = after(0), .kernel = after(1), .download = after(2)};
  }

 private:
  std::int64_t chunks() const { return chunking_.chunks; }
  const LaneSetup& lane(int index) const { return setup_.lanes[index]; }
  Memory landing_memory() const { return setup_.path.on_gpu ? Memory::pinned : Memory::pageable; }
  /// With one chunk there is nothing to add up, so only counts need a stop on the way.
  bool is_tallied(const BufferSpec& buffer) const {
    return buffer.is_count || (buffer.shape.split == Split::summed && chunks() > 1);
  }
  std::byte* in_caller(std::size_t buffer, std::int64_t element) const {
    return caller_[buffer].data + element * buffers_[buffer].element_bytes;
  }

  std::vector<LaneSum> make_tallies() const {
    std::vector<LaneSum> tallies(buffers_.size());
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (!is_tallied(buffers_[i])) continue;
      tallies[i] = {setup_.allocate(landing_memory(), buffers_[i].bytes()),
                    setup_.allocate(Memory::pageable, buffers_[i].bytes())};
    }
    return tallies;
  }

  void upload_shared_inputs() {
    std::vector<Copy> copies;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (!is_shared(buffers_[i])) continue;
      copies.push_back({lane(0).buffers[i].data, in_caller(i, 0), buffers_[i].bytes()});
    }
    if (copies.empty()) return;
    const NvtxRange range("h2d");
    link_->upload_shared(copies, lane(0).stream);
  }

  void run_threads() {
    std::vector<std::exception_ptr> failures(chunking_.threads);
    const auto work = [&](int thread) {
      try {
        if (thread > 0 && setup_.path.on_gpu) {
          check(cudaSetDevice(device_), "choosing the device");
        }
        drive_lanes(chunking_, thread, *this);
      } catch (...) {
        failures[thread] = std::current_exception();
        order_->abandon();
      }
    };
    const std::string case_range = NvtxRange::outermost();
    std::vector<std::jthread> threads;
    for (int thread = 1; thread < chunking_.threads; ++thread) {
      threads.emplace_back([&, thread] {
        unpin_thread();
        omp_set_num_threads(1);  // on `cpu`, a team for each lane would swamp the cores
        const NvtxRange range(case_range);
        work(thread);
      });
    }
    work(0);
    threads.clear();
    for (const std::exception_ptr& failure : failures) {
      if (!failure) continue;
      // Queued copies must not land in buffers that have been put to another use.
      if (setup_.path.on_gpu) cudaDeviceSynchronize();
      std::rethrow_exception(failure);
    }
  }

  bool abandoned() const override { return order_->abandoned(); }

  RawViews views_of(std::int64_t chunk) {
    RawViews views = lane(chunking_.lane_of(chunk)).buffers;
    for (std::size_t i = 0; i < views.size(); ++i) {
      if (is_shared(buffers_[i])) views[i] = lane(0).buffers[i];
      views[i].size = buffers_[i].elements_for(chunking_.chunk(chunk)).count;
    }
    return views;
  }

  void send(std::int64_t chunk) override {
    const int index = chunking_.lane_of(chunk);
    const RawViews views = views_of(chunk);
    std::vector<Copy> copies;
    for (std::size_t i = 0; i < views.size(); ++i) {
      const BufferSpec& buffer = buffers_[i];
      if (!buffer.is_read() || (is_shared(buffer) && chunks() > 1)) continue;
      copies.push_back({views[i].data,
                        in_caller(i, buffer.elements_for(chunking_.chunk(chunk)).first),
                        views[i].size * buffer.element_bytes});
    }
    link_->upload(copies, index, lane(index).stream);
    mark(1);
  }

  void compute(std::int64_t chunk) override {
    const int index = chunking_.lane_of(chunk);
    while (sequential_ && computed_ != chunk) {
      if (abandoned()) return;
      std::this_thread::yield();
    }
    setup_.compute(index, views_of(chunk), chunking_.chunk(chunk));
    mark(2);
    if (sequential_) {
      wait(index);
      ++computed_;
    }
  }

  void fetch(std::int64_t chunk) override {
    const int index = chunking_.lane_of(chunk);
    const Range items = chunking_.chunk(chunk);
    const RawViews views = views_of(chunk);
    download_fixed(index, views, items);
    if (std::ranges::any_of(buffers_, &BufferSpec::is_count)) {
      wait(index);
      if (const auto places = order_->claim(chunk, read_counts(index, items))) {
        download_appended(index, views, *places);
      }
    }
    mark(3);
  }

  void finish(std::int64_t chunk) override {
    const int index = chunking_.lane_of(chunk);
    wait(index);
    add_to_totals(index, chunk == index);
  }

  /// The outputs whose length and place are known beforehand.
  void download_fixed(int index, const RawViews& views, Range items) {
    std::vector<Copy> copies;
    for (std::size_t i = 0; i < views.size(); ++i) {
      const BufferSpec& buffer = buffers_[i];
      if (!buffer.is_written() || buffer.shape.split == Split::appended) continue;
      std::byte* home = is_tallied(buffer) ? tallies_[index][i].latest.get()
                                           : in_caller(i, buffer.elements_for(items).first);
      copies.push_back({home, views[i].data, views[i].size * buffer.element_bytes});
    }
    link_->download(copies, index, lane(index).stream);
  }

  std::int64_t latest_count(int index, std::size_t buffer) const {
    return *reinterpret_cast<const std::int64_t*>(tallies_[index][buffer].latest.get());
  }

  std::vector<std::int64_t> read_counts(int index, Range items) const {
    std::vector<std::int64_t> counts(buffers_.size());
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (!buffers_[i].is_count) continue;
      counts[i] = latest_count(index, i);
      if (counts[i] >= 0 && counts[i] <= items.count) continue;
      throw BadCount(buffers_[i].name + ": got " + std::to_string(counts[i]) + " for " +
                     std::to_string(items.count) + " items; it is wrong or was never written");
    }
    return counts;
  }

  /// Only the valid part travels back.
  void download_appended(int index, const RawViews& views,
                         const std::vector<std::int64_t>& places) {
    std::vector<Copy> copies;
    for (std::size_t i = 0; i < views.size(); ++i) {
      const int count = buffers_[i].count_buffer;
      if (count < 0) continue;
      copies.push_back({in_caller(i, places[count]), views[i].data,
                        latest_count(index, count) * buffers_[i].element_bytes});
    }
    link_->download(copies, index, lane(index).stream);
  }

  void add_to_totals(int index, bool is_first) {
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (!is_tallied(buffers_[i])) continue;
      const LaneSum& tally = tallies_[index][i];
      accumulate(buffers_[i], tally.total.get(), tally.latest.get(), is_first);
    }
  }

  /// In the order of the lanes, so that floating-point sums come out the same on every call.
  void combine() {
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (!is_tallied(buffers_[i])) continue;
      for (int index = 0; index < chunking_.lanes; ++index) {
        accumulate(buffers_[i], in_caller(i, 0), tallies_[index][i].total.get(), index == 0);
      }
    }
  }

  static void accumulate(const BufferSpec& buffer, std::byte* sum, const std::byte* part,
                         bool is_first) {
    if (is_first) {
      std::memcpy(sum, part, buffer.bytes());
    } else {
      buffer.add(sum, part, buffer.shape.size);
    }
  }

  void wait(int index) {
    if (setup_.path.on_gpu) check(cudaStreamSynchronize(lane(index).stream), "waiting for a chunk");
  }

  void mark(int boundary) {
    if (!marks_.empty()) marks_[boundary].record(lane(0).stream);
  }

  PipelineSetup setup_;
  const std::vector<BufferSpec>& buffers_;
  const Chunking& chunking_;
  int device_ = 0;
  RawViews caller_;  // of the current call
  bool sequential_ = false;
  std::atomic<std::int64_t> computed_ = 0;  // the chunks that a sequential call has finished
  std::unique_ptr<Link> link_;
  std::optional<AppendOrder> order_;           // of the current call
  std::vector<std::vector<LaneSum>> tallies_;  // by lane, then by buffer
  std::vector<Event> marks_;                   // around the phases of a plain path
};

}  // namespace

std::unique_ptr<Pipeline> make_pipeline(PipelineSetup setup) {
  return std::make_unique<ChunkPipeline>(std::move(setup));
}

}  // namespace warpgauge::pipelining
