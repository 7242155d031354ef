#pragma once

#include <cstdint>

#include "clusters/keys.hpp"
#include "warpgauge/core/context.hpp"

namespace warpgauge::clusters {

/// The buffers of a partition, which brings together the items of each part, in any order. An
/// item's part is `key >> shift`.
struct Partition {
  ConstWords<Device> keys;
  ConstWords<Device> payloads{};  // if empty, each item's index
  int shift = 0;

  Words<Device> offsets;     // where each part starts, and then the number of items
  Words<Device> keys_out{};  // may be empty
  Words<Device> payloads_out;

  std::int64_t parts() const { return offsets.size() - 1; }
};

/// How many parts ids in [0, k) fall into.
inline std::int64_t parts_for(std::int64_t k, int shift) { return ((k - 1) >> shift) + 1; }

inline constexpr int most_parts_in_one_pass = 2048;

/// A radix partition from the most significant bits down, in as few passes as the parts allow.
void partition(const Partition& job, const Context<Device>& context);

/// Counters in global memory that start at zero, are counted up by a kernel, and are then scanned.
/// One launch clears both them and the scan's own state, which matters on small inputs.
class Counters {
 public:
  Counters(Words<Device> counts, const Context<Device>& context);

  /// Turns each counter from `first` on into the sum of those between `first` and itself.
  void scan_from(std::int64_t first, const Context<Device>& context) const;

 private:
  Words<Device> counts_;
  Words<Device> scan_state_;
};

}  // namespace warpgauge::clusters
