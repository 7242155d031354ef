#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "cluster_sum/exact_sum.hpp"
#include "warpgauge/kernels/cluster_sum.hpp"
#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::cluster_sum {

/// Where each cluster's exact sum goes. Rounding every chunk's sums would make the result depend on
/// the chunks. So they are carried from one chunk to the next, and only the last chunk rounds them.
/// The others write zeros, which the pipeline can add up without changing a bit.
template <class Space>
class ExactOutputs {
 public:
  ExactOutputs(const Io<Space>& io, const Params& params, const Context<Space>& context)
      : counts_(io.counts),
        sums_(io.float_sums),
        is_first_(context.first() == 0),
        is_last_(context.first() + context.count() >= params.n) {
    if (is_first_ && is_last_) return;
    Carried& carried = context.state([] { return Carried{}; });
    context.require(is_first_ || context.first() == carried.next_item,
                    "cluster_sum::reproducible needs sequential chunks");
    carried.next_item = is_last_ ? 0 : context.first() + context.count();
    if (carried.clusters < size()) {
      const std::int64_t bytes = size() * std::int64_t{sizeof(ExactSum)};
      carried.memory =
          std::is_same_v<Space, Device> ? allocate_device(bytes) : allocate_host(bytes);
      carried.clusters = size();
    }
    carried_ = reinterpret_cast<ExactSum*>(carried.memory.get());
  }

  WARPGAUGE_HOST_DEVICE std::int64_t size() const { return counts_.size(); }

  /// Takes the sum of the cluster's items in this chunk. Call it once for every cluster.
  WARPGAUGE_HOST_DEVICE void write(std::int64_t cluster, ExactSum sum) const {
    counts_[cluster] = sum.count;
    if (!is_first_) sum.add(carried_[cluster]);
    if (!is_last_) carried_[cluster] = sum;
    sums_[cluster] = is_last_ && sum.count != 0 ? sum.rounded() : 0;
  }

 private:
  struct Carried {
    std::shared_ptr<std::byte> memory;
    std::int64_t clusters = 0;
    std::int64_t next_item = 0;
  };

  View<std::uint32_t, Space> counts_;
  View<double, Space> sums_;
  bool is_first_;
  bool is_last_;
  ExactSum* carried_ = nullptr;
};

}  // namespace warpgauge::cluster_sum
