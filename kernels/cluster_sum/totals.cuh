#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "clusters/device_output.hpp"
#include "clusters/keys.hpp"
#include "warpgauge/kernels/cluster_sum.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::cluster_sum {

/// The items, with their values as plain words, so code that only moves them serves both types.
template <class Space>
struct Items {
  clusters::ConstWords<Space> keys;
  clusters::ConstWords<Space> values;

  WARPGAUGE_HOST_DEVICE std::int64_t size() const { return keys.size(); }
};

/// The value in such a word, in the type of its sum.
template <class Sum>
WARPGAUGE_HOST_DEVICE Sum widen(std::uint32_t word) {
  std::conditional_t<std::is_integral_v<Sum>, std::int32_t, float> value = 0;
  std::memcpy(&value, &word, sizeof value);
  return value;
}

/// The outputs of either type: `Sum` is int64 or double.
template <class Sum, class Space = Device>
struct Totals {
  View<std::uint32_t, Space> counts;
  View<Sum, Space> sums;

  /// The totals of `cluster` and those after it.
  __device__ Totals from(std::int64_t cluster) const {
    const std::int64_t size = counts.size() - cluster;
    return {counts.subview(cluster, size), sums.subview(cluster, size)};
  }

  __device__ void set(std::int64_t cluster, std::uint32_t count, Sum sum) const {
    counts[cluster] = count;
    sums[cluster] = sum;
  }

  __device__ void add(std::int64_t cluster, std::uint32_t count, Sum sum) const {
    atomicAdd(&counts[cluster], count);
    if constexpr (std::is_integral_v<Sum>) {
      atomicAdd(reinterpret_cast<unsigned long long*>(&sums[cluster]), sum);
    } else {
      atomicAdd(&sums[cluster], sum);
    }
  }
};

/// Calls `body(items, totals)` with the buffers of the case's type.
template <class Space, class Body>
void with_type(const Io<Space>& io, const Params& params, const Body& body) {
  using clusters::as_words;
  if (params.type == ClusterSum::Type::i32) {
    body(Items<Space>{as_words(io.clusters), as_words(io.int_values)},
         Totals<std::int64_t, Space>{io.counts, io.int_sums});
  } else {
    body(Items<Space>{as_words(io.clusters), as_words(io.float_values)},
         Totals<double, Space>{io.counts, io.float_sums});
  }
}

template <class Sum>
__global__ void clear_totals(Totals<Sum> totals) {
  const std::int64_t cluster = thread_item();
  if (cluster < totals.counts.size()) totals.set(cluster, 0, 0);
}

/// Like `with_type`, for a body that adds to totals which start at zero, in the GPU's own memory.
template <class Body>
void accumulate(const Io<Device>& io, const Params& params, Context<Device>& context,
                const Body& body) {
  with_type(io, params, [&]<class Sum>(Items<Device> items, Totals<Sum> outputs) {
    const clusters::DeviceOutput<std::uint32_t> counts(outputs.counts, context);
    const clusters::DeviceOutput<Sum> sums(outputs.sums, context);
    const Totals<Sum> totals{counts.view(), sums.view()};
    launch(clear_totals<Sum>, thread_per_item(params.k), context, totals);
    if (items.size() > 0) body(items, totals);
    counts.deliver(context);
    sums.deliver(context);
  });
}

}  // namespace warpgauge::cluster_sum
