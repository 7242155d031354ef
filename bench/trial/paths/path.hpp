#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "gpu/batch.hpp"
#include "gpu/on_chip.hpp"
#include "gpu/session.hpp"
#include "gpu/stopwatch.hpp"
#include "problem/buffers.hpp"
#include "trial/framework.hpp"
#include "warpgauge/bench/variant.hpp"

namespace warpgauge::bench {

/// Where a variant works on one chunk. Each has its own stream, so that chunks overlap.
struct PathLane {
  cudaStream_t stream = nullptr;
  std::optional<Stream> own_stream;  // none on the CPU, or if the stream is a framework's
  std::optional<Buffers> working;    // none if the variant works on the caller's buffers
  std::optional<Event> handed_over;  // between its stream and the default one
  Range last_items;
};

/// The calls of one sample, which can be made again and again.
struct PreparedBatch {
  Batch calls;
  std::shared_ptr<Returned> in_graph;  // the outputs that each replay writes again
};

/// A variant with what it keeps between its calls on one path. Several can share the path.
struct VariantInUse {
  VariantEntry entry;
  Tuning tuning{};
  std::deque<Scratch> scratch{};               // one for each lane
  std::shared_ptr<Returned> returned{};        // by its latest call
  std::shared_ptr<Returned> earlier_call{};    // by a call of its batch that it cannot foresee
  std::unique_ptr<Allocations> allocations{};  // of its checked calls, if it has a framework
  HostCost host{};                             // of a call on `device`, if it is timed
  Launch launch = Launch::single;              // that its samples take
  std::optional<PreparedBatch> batch{};        // for a path whose samples are batches or replays
  std::optional<PreparedBatch> lone_call{};    // for the answer, after a batch that worked in place
};

Tuning tuning_of(const Case& chosen);

struct PathSetup {
  Session& session;
  const Problem& problem;
  const core::PathKind& kind;
  Buffers& caller;
  int offset = 0;
  std::int64_t chunk_items = 0;
  Launch launch = Launch::single;
  bool replays = false;             // Each sample replays one call from a CUDA graph.
  Framework* framework = nullptr;   // set if the variants are its functions
  std::int64_t chunk_unit = 1;      // beside the problem's own
  std::int64_t returned_bytes = 0;  // that a framework's function allocates, as its reference does
};

/// What a checked call meets where it has not written yet.
struct Poison {
  unsigned char in_memory = 0xff;
  std::optional<Leftovers> on_chip{};  // With nothing, the SMs' memory is left alone.
};

/// Takes the caller's buffers to a variant and back, for any problem, and times that.
class Path {
 public:
  virtual ~Path() = default;

  /// Everything below applies to this variant, until another is named.
  void use(VariantInUse& variant);

  /// One sample, which may be a batch of calls.
  virtual Sample sample(bool cold) { return time_one_call(cold); }
  /// Learns what a call on `device` costs the host, so that the GPU need not wait for it.
  void learn_host_cost();
  /// Settles how a timed case's samples are launched. `at_best` is as in its Case.
  virtual void prepare_samples(Launch /*at_best*/) {}
  /// Goes back to single calls, if nobody asked for the batch and the cache flatters it.
  virtual void drop_flattered_batch() {}
  /// A call on `device` that finds the caller's buffers restored, and if `cold`, the cache flushed.
  RepeatableCall plain_call(cudaStream_t stream, bool cold = false);

  /// Fills every output and all scratch memory.
  void poison(unsigned char value);
  /// One plain call after that, which also finds poison in what it allocates. Its `cpu_seconds` are
  /// the wall clock's for the whole call.
  Sample checked_call(const Poison& poison);
  /// The same between two neighbours on the variant's stream, for `device` only. Before it comes a
  /// delay, and then the poison and any `late_inputs`. After it comes a copy of the outputs, which
  /// is returned. Work that is not ordered on the stream leaves that copy wrong.
  Arrays call_between_neighbours(const Poison& poison, const Buffers* late_inputs);
  /// How long the GPU waits before such a call.
  double delay_seconds() const;
  /// As the function of that name finds it, for a plain call on this path.
  double seconds_left_running(double head_start_seconds);

  /// Where the latest call left its outputs for the caller.
  virtual Arrays outputs() const;
  /// Says what has been written out of bounds, if anything has.
  std::optional<std::string> overrun();
  void freeze_scratch(bool frozen);

  const PathSetup& setup() const { return setup_; }
  const VariantOptions& options() const { return variant_->entry.options; }
  Buffers& caller() const { return setup_.caller; }
  /// Those that the variant sees, unless it works on chunks.
  const Buffers& working_buffers() const;
  /// What keeps alive a view of that buffer which a variant was given.
  virtual std::shared_ptr<std::byte> owner_of(std::size_t buffer, const RawView& view) const;
  /// Where the variant's work goes, if it is not on the lanes of a pipeline.
  cudaStream_t stream() const;
  const std::deque<PathLane>& lanes() const { return lanes_; }
  std::int64_t scratch_bytes() const;
  virtual std::int64_t chunks() const { return 1; }
  core::OneOffCosts one_off() const;

 protected:
  explicit Path(const PathSetup& setup);

  Sample time_one_call(bool cold);
  /// One call on any path but `device`, until its outputs are with the caller. Other streams may
  /// still be at work afterwards. By default the variant works on the caller's own buffers.
  virtual Sample time_on_wall_clock(bool cold);

  PathLane& add_lane();
  /// Books the time that it took to get this memory as a one-off cost.
  void charge(Memory memory, double seconds);
  /// Queues the variant's work on `items`, or on the CPU, does it.
  void call(int lane, const RawViews& views, Range items);
  void call_on(const RawViews& views) { call(0, views, {0, setup_.problem.items}); }
  /// Within `work`, calls go to the stream that it is given.
  void on_capturable_stream(const std::function<void(cudaStream_t)>& work);
  PreparedBatch prepare_batch(Launch launch, BatchSize size, const Batch::QueueCall& queue_call);
  Sample time_batch(PreparedBatch& batch, bool cold);
  /// The start of a region that the wall clock times.
  Stopwatch start_wall_clock(bool cold);

  Memory working_memory() const { return setup_.kind.on_gpu ? Memory::device : Memory::pageable; }
  VariantInUse& variant() { return *variant_; }

 private:
  void with_poison(const Poison& poison, const std::function<void()>& work);
  std::shared_ptr<Returned> call_on_gpu(int lane, const RawViews& views, Range items, Arena& arena);
  void require_aligned(const RawViews& views) const;
  std::vector<Guarded> guarded_buffers() const;
  void queue_leftovers() const;
  Arrays queue_copy_of_outputs();

  PathSetup setup_;
  std::deque<PathLane> lanes_;
  core::OneOffCosts one_off_;
  VariantInUse* variant_ = nullptr;
  std::optional<Poison> poison_;  // during a checked call
};

/// Follows the name of an array that cannot travel.
inline constexpr const char* has_gaps =
    " has gaps between its elements, which the trip would carry too; make it contiguous";

std::unique_ptr<Path> make_path(const PathSetup& setup);

// Only make_path needs these.
std::unique_ptr<Path> make_batched_path(const PathSetup& setup);
std::unique_ptr<Path> make_replayed_path(const PathSetup& setup);
std::unique_ptr<Path> make_travelling_path(const PathSetup& setup);

}  // namespace warpgauge::bench
