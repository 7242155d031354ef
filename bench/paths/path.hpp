#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "gpu/batch.hpp"
#include "gpu/buffer_set.hpp"
#include "gpu/graph.hpp"
#include "gpu/on_chip.hpp"
#include "gpu/session.hpp"
#include "warpgauge/bench/registry.hpp"

namespace warpgauge::bench {

/// Where a variant works on one chunk. Each has its own stream, so that chunks overlap.
struct Lane {
  std::optional<Stream> stream;      // none on the CPU
  std::optional<BufferSet> working;  // none if the variant works on the caller's buffers
  Range last_items;

  cudaStream_t queue() const { return stream ? stream->get() : nullptr; }
};

/// A variant with what it keeps between its calls on one path. Several can share the path.
struct VariantInUse {
  const VariantEntry& entry;
  Tuning tuning;
  std::deque<Scratch> scratch{};  // one for each lane
  bool has_run = false;
  // For a path whose samples are batches of calls.
  std::optional<Batch> batch{};
  std::optional<Batch> lone_call{};
  std::optional<Graph> graph{};          // for the path that replays one call
  std::optional<Leftovers> leftovers{};  // if set, what each call finds in the SMs' memory
};

Tuning tuning_of(const Case& chosen);

struct PathSetup {
  Session& session;
  const Problem& problem;
  const PathKind& kind;
  BufferSet& caller;
  int offset = 0;
  std::int64_t chunk_items = 0;
  Launch launch = Launch::single;
  bool replays = false;  // Every call but the first replays one CUDA graph.
};

/// Takes the caller's buffers to a variant and back, for any workload.
class Path {
 public:
  virtual ~Path() = default;

  /// Everything below applies to this variant, until another is named.
  void use(VariantInUse& variant);

  /// One whole call. `late_poison` queues that poison on the variant's stream behind a delay, so
  /// that it overwrites any work which is not ordered on the stream; only `device` can do that.
  virtual Sample run(bool cold, std::optional<unsigned char> late_poison) = 0;

  /// Every output and all scratch memory.
  void poison(unsigned char value);
  /// What the variant's next calls find in the SMs' memory. With nothing, that is left alone.
  void leave_on_chip(std::optional<Leftovers> leftovers) { variant_->leftovers = leftovers; }
  void freeze_scratch(bool frozen);
  std::optional<std::string> overrun() const;

  const PathSetup& setup() const { return setup_; }
  BufferSet& caller() const { return setup_.caller; }
  const std::deque<Lane>& lanes() const { return lanes_; }
  std::int64_t scratch_bytes() const;
  virtual std::int64_t chunks() const { return 1; }
  core::OneOffCosts one_off() const;

 protected:
  explicit Path(const PathSetup& setup);

  Lane& add_lane();
  /// Books the time that it took to get this memory as a one-off cost.
  void charge(Memory memory, double seconds);
  /// Queues the variant's work on `items`, or on the CPU, does it.
  void call(int lane, const RawViews& views, Range items);
  /// See `run`.
  void queue_late_poison(unsigned char poison);
  /// The start of a region that the wall clock times.
  Stopwatch start_wall_clock(bool cold);
  Sample stop_wall_clock(const Stopwatch& watch) const;

  Memory working_memory() const { return setup_.kind.on_gpu ? Memory::device : Memory::pageable; }
  VariantInUse& variant() { return *variant_; }
  Lane& lane(std::int64_t index) { return lanes_[index]; }

 private:
  PathSetup setup_;
  std::deque<Lane> lanes_;
  core::OneOffCosts one_off_;
  VariantInUse* variant_ = nullptr;
};

std::unique_ptr<Path> make_resident_path(const PathSetup& setup);
std::unique_ptr<Path> make_batched_path(const PathSetup& setup);
std::unique_ptr<Path> make_replayed_path(const PathSetup& setup);
std::unique_ptr<Path> make_travelling_path(const PathSetup& setup);

inline std::unique_ptr<Path> make_path(const PathSetup& setup) {
  if (setup.replays) return make_replayed_path(setup);
  if (setup.launch != Launch::single) return make_batched_path(setup);
  const bool stays_put = setup.kind.travel == Travel::none && setup.chunk_items == 0;
  return stays_put ? make_resident_path(setup) : make_travelling_path(setup);
}

}  // namespace warpgauge::bench
