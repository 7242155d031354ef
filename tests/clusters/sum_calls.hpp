#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "warpgauge/core/arena.hpp"
#include "warpgauge/kernels/cluster_sum.hpp"
#include "warpgauge/kernels/cuda.hpp"

// Calls cluster-sum's variants on vectors, without the harness and its tolerance.

namespace warpgauge::test {

template <class Value>
struct SumInput {
  std::int64_t k = 1;
  std::vector<std::int32_t> clusters{};
  std::vector<Value> values{};

  std::int64_t size() const { return std::ssize(clusters); }

  void add(std::int64_t cluster, Value value) {
    clusters.push_back(static_cast<std::int32_t>(cluster));
    values.push_back(value);
  }

  ClusterSum::Params params() const {
    using enum ClusterSum::Type;
    return {{.n = size(), .k = k}, std::is_integral_v<Value> ? i32 : f32};
  }
};

template <class Value>
struct SumOutput {
  using Sum = std::conditional_t<std::is_integral_v<Value>, std::int64_t, double>;

  /// It starts with wrong values, which a variant must overwrite.
  explicit SumOutput(std::int64_t k) : counts(k, 77), sums(k, 77) {}

  std::vector<std::uint32_t> counts;
  std::vector<Sum> sums;
};

template <class Space, class Value, class Sum>
ClusterSum::Io<Space> sum_io(View<const std::int32_t, Space> clusters,
                             View<const Value, Space> values, View<std::uint32_t, Space> counts,
                             View<Sum, Space> sums) {
  if constexpr (std::is_integral_v<Value>) {
    return {clusters, values, {}, counts, sums, {}};
  } else {
    return {clusters, {}, values, counts, {}, sums};
  }
}

template <class Value>
ClusterSum::Io<Host> host_io(const SumInput<Value>& input, SumOutput<Value>& output) {
  using Sum = SumOutput<Value>::Sum;
  return sum_io<Host, Value, Sum>(input.clusters, input.values, output.counts, output.sums);
}

/// This GPU, and two that it can stand in for. They give the kernels other grids and other bins.
inline std::vector<GpuTraits> gpus_to_imitate() {
  const GpuTraits real = gpu_traits();
  GpuTraits turing = real;
  turing.multiprocessors = 40;
  turing.shared_memory_per_block = 64 << 10;
  GpuTraits tiny = real;
  tiny.multiprocessors = 3;
  return {real, turing, tiny};
}

using GpuSum = void (*)(ClusterSum::Io<Device>, const ClusterSum::Params&, Context<Device>&);

template <class Value>
SumOutput<Value> sum_on_gpu(GpuSum variant, const SumInput<Value>& input, const GpuTraits& gpu) {
  using Sum = SumOutput<Value>::Sum;
  Arena arena(allocate_device, Arena::Fit::exact);
  Context<Device> context({0, input.size()}, arena, nullptr, gpu);
  const auto upload = [&]<class T>(const std::vector<T>& from) {
    const View<T, Device> to = context.scratch<T>(std::ssize(from));
    check(cudaMemcpy(to.data(), from.data(), to.bytes(), cudaMemcpyHostToDevice), "uploading");
    return to;
  };
  SumOutput<Value> output(input.k);
  const auto counts = upload(output.counts);
  const auto sums = upload(output.sums);
  variant(sum_io<Device, Value, Sum>(upload(input.clusters), upload(input.values), counts, sums),
          input.params(), context);
  const auto download = [](auto& to, auto from) {
    check(cudaMemcpy(to.data(), from.data(), from.bytes(), cudaMemcpyDeviceToHost), "downloading");
  };
  download(output.counts, counts);
  download(output.sums, sums);
  return output;
}

}  // namespace warpgauge::test
