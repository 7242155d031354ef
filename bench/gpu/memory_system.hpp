#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>

#include "gpu/edge_memory.hpp"
#include "gpu/probes.hpp"
#include "warpgauge/bench/job.hpp"
#include "warpgauge/core/path.hpp"
#include "warpgauge/internal/staging.hpp"

namespace warpgauge::bench {

using core::Memory;
using pipelining::allocate_pinned;
using pipelining::Copy;
using pipelining::queue_copy;
using pipelining::Stager;

/// An allocation would pass the `--device-memory` budget.
struct OverBudget : MachineError {
  using MachineError::MachineError;
};

std::shared_ptr<std::byte> allocate_pageable(std::int64_t bytes);

/// memcpy on all cores.
void copy_on_host(Copy copy);
/// The copy is done when this returns.
void copy_between(Memory to, Memory from, Copy copy);

/// Allocates, fills and copies each kind of memory, outside the timed region.
class MemorySystem {
 public:
  MemorySystem(const Settings& settings, bool exact, bool instrumented)
      : device_(settings.device),
        device_budget_(settings.device_memory),
        exact_(exact),
        instrumented_(instrumented),
        recycles_(settings.mode == Mode::verify && !exact && device_budget_ == 0) {}

  /// A block may outlive this object.
  std::shared_ptr<std::byte> allocate(Memory memory, std::int64_t bytes);
  /// A few megabytes for a check's own use, the same each time.
  std::span<std::byte> spare_device_memory();

  static void fill(Memory memory, std::byte* data, std::int64_t bytes, unsigned char value);
  /// The same, but on the device it is only queued, until `settle`.
  static void queue_fill(Memory memory, std::byte* data, std::int64_t bytes, unsigned char value,
                         cudaStream_t stream = nullptr);
  static void settle(Memory memory);
  bool intact(std::span<const Band> bands);
  /// Like `copy_between`, but quicker from pageable memory and to it. For one thread at a time.
  void transfer(Memory to, Memory from, Copy copy);
  void write(Memory to, Copy copy) { transfer(to, Memory::pageable, copy); }
  void read(Memory from, Copy copy) { transfer(Memory::pageable, from, copy); }

  /// Whether buffers go without guard bands and poison.
  bool exact() const { return exact_; }
  /// Under a profiler, the harness launches no kernels of its own.
  bool instrumented() const { return instrumented_; }
  /// Where the checks keep their copies of arrays that a caller has in `memory`. That is the GPU
  /// for those that live there, if it has room for all that is worked out from so many elements.
  Memory place_for_checks(Memory memory, std::int64_t elements) const;
  int device() const { return device_; }
  /// Which edge the guarded buffers have that are made in this kind of memory from now on.
  Edge edge(Memory memory) const { return memory == Memory::device ? edge_ : Edge::none; }
  void set_edge(Edge edge) { edge_ = edge; }

 private:
  /// What the blocks report back to.
  struct Ledger {
    std::atomic<std::int64_t> device_bytes = 0;
    std::mutex mutex;
    std::multimap<std::pair<Memory, std::int64_t>, std::shared_ptr<std::byte>> spares;
  };

  std::shared_ptr<std::byte> allocate_new(Memory memory, std::int64_t bytes);
  Stager* stager_for(std::int64_t bytes);

  int device_;
  std::int64_t device_budget_;
  bool exact_;
  bool instrumented_;
  bool recycles_;  // `verify` reports no one-off costs, and would spend its time allocating
  Edge edge_ = Edge::none;
  std::shared_ptr<Ledger> ledger_ = std::make_shared<Ledger>();
  std::shared_ptr<std::byte> for_checks_;
  std::shared_ptr<std::byte> band_changed_;
  std::optional<Stager> stager_;
};

}  // namespace warpgauge::bench
