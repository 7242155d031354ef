#include "warpgauge/kernels/cluster_sum.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <variant>
#include <vector>

#include "cluster_keys.hpp"
#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"
#include "warpgauge/kernels/cpu.hpp"
#include "warpgauge/reference/cluster_sum.hpp"

namespace warpgauge {
namespace {

using Values = ClusterSum::Values;

std::int32_t int_value(Values kind, Dice& dice) {
  constexpr std::int64_t moderate = 1'000'000;
  if (kind == Values::equal) return std::numeric_limits<std::int32_t>::max();
  if (kind == Values::wide) return static_cast<std::int32_t>(dice.bits());
  if (kind == Values::negative) return static_cast<std::int32_t>(-1 - dice.below(1LL << 31));
  return static_cast<std::int32_t>(dice.below(2 * moderate + 1) - moderate);
}

/// Any finite float up to a magnitude that differs from one cluster to the next, so that no one
/// scale suits them all: cluster 0 has subnormals only, and cluster 1 overflows a float32 sum.
float wide_float(std::int64_t cluster, Dice& dice) {
  constexpr std::int64_t exponents = 255;
  const std::int64_t highest = cluster * (exponents - 1) % exponents;
  const auto exponent = static_cast<std::uint32_t>(dice.below(highest + 1));
  const auto sign_and_fraction = static_cast<std::uint32_t>(dice.bits()) & 0x807fffffU;
  return std::bit_cast<float>(sign_and_fraction | exponent << 23);
}

float float_value(Values kind, std::int64_t cluster, Dice& dice) {
  if (kind == Values::equal) return 0.1F;
  if (kind == Values::wide) return wide_float(cluster, dice);
  return static_cast<float>(dice.between(-1000, kind == Values::negative ? 0 : 1000));
}

struct ClusterSumWorkload : ClusterSum {
  static void parameters(Params& params, Parameters& declare) {
    declare_cluster_parameters(params, declare);
    declare.choice("type", params.type, {"i32", "f32"},
                   "of the values; for a file, i32 if every value is an integer that fits");
    declare
        .choice("values", params.values, {"moderate", "wide", "negative", "equal"},
                "wide covers the type's whole range")
        .generator_only();
  }

  static void generate(const Io<Host>& io, const Params& params, Random& random) {
    generate_clusters(io.clusters, params, random);
    random.each(params.n, [&](std::int64_t i, Dice& dice) {
      if (params.type == Type::i32) {
        writable(io.int_values)[i] = int_value(params.values, dice);
      } else {
        writable(io.float_values)[i] = float_value(params.values, io.clusters[i], dice);
      }
    });
  }

  static constexpr auto reference = reference::cluster_sum;
  static constexpr auto expect = reference::expect_cluster_sum;

  static void check(const Io<Host>& got, const reference::ClusterTotals& want,
                    const Params& /*params*/, Checker& checker) {
    reference::check_cluster_sum(got, want, checker);
  }

  static formats::ClusterItems load(InputFile& file, Params& params) {
    using formats::ClusterValues;
    const ClusterValues named = params.type == Type::i32 ? ClusterValues::i32 : ClusterValues::f32;
    formats::ClusterItems items =
        load_cluster_items(file, file.was_given("type") ? named : ClusterValues::detect, params);
    params.type = std::holds_alternative<std::vector<float>>(items.values) ? Type::f32 : Type::i32;
    return items;
  }

  static void fill(const formats::ClusterItems& items, const Io<Host>& io, const Params& params) {
    std::ranges::copy(items.clusters, writable(io.clusters).begin());
    if (params.type == Type::i32) {
      std::ranges::copy(std::get<std::vector<std::int32_t>>(items.values),
                        writable(io.int_values).begin());
    } else {
      std::ranges::copy(std::get<std::vector<float>>(items.values),
                        writable(io.float_values).begin());
    }
  }

  static formats::Table answer(const Io<Host>& io, const Params& params) {
    std::vector<std::int64_t> clusters(params.k);
    std::iota(clusters.begin(), clusters.end(), 0);
    return {
        {"cluster", std::move(clusters)},
        to_column("count", io.counts),
        params.type == Type::i32 ? to_column("sum", io.int_sums) : to_column("sum", io.float_sums)};
  }

  static void check_input(const Io<Host>& io, const Params& params) {
    detail::require_ids("clusters", io.clusters, "k", params.k);
  }

  static Presets presets() {
    return {.quick = {"n=2^22 k=1024"},
            .headline = {{"n=2^26 k=4"},
                         {"n=2^26 k=1024", {"pinned-pipelined", "cpu"}},
                         {"n=2^26 k=16384"},
                         {"n=2^26 k=1024 type=f32"},
                         {"n=2^26 k=1024 type=f32 keys=zipf"},
                         {"n=2^26 k=1024 keys=hot"},
                         {"n=2^26 k=65536"},
                         {"n=2^26 k=2^20"}},
            .full = {{"k=1024", 8, 1 << 26}}};
  }

  static Verification verification() {
    return {.shapes = {"k=1 values=equal", "k=5 type=f32 values=wide",
                       "k=1000 keys=hot values=negative", "k=300 type=f32 keys=sorted",
                       "k=30011 values=wide"},
            .tiles = {32, 512, 2048, 8192},
            .largest = 1 << 18,
            .cases = {"n=2^26 k=1 type=f32 values=equal", "n=1200001 k=3 values=negative",
                      "n=300001 k=16384 type=f32 keys=zipf values=wide",
                      "n=300001 k=65536 keys=hot values=wide",
                      "n=300001 k=30011 type=f32 keys=sorted values=negative",
                      "n=2200001 k=2^20 values=wide", "n=1600001 k=300007 type=f32 keys=zipf",
                      "n=1600001 k=300007 keys=sorted values=wide", "n=2^13 k=2^15 keys=hot",
                      "n=2^14 k=2^15 type=f32 keys=hot", "n=1600001 k=2500001 keys=zipf",
                      "n=100001 k=2^20 type=f32 keys=hot"}};
  }
};

}  // namespace

void add_cluster_sum(Registry& registry) {
  add_workload<ClusterSumWorkload, ClusterSum>(registry, "cluster-sum",
                                               "count and add up each cluster's items")
      .variant("naive", cluster_sum::naive, {.about = "global atomics", .for_comparison = true})
      .variant("grouped", cluster_sum::grouped,
               {.about = "group, then a halving tree in each cluster", .for_comparison = true})
      .variant("thrust", {cluster_sum::with_thrust<Device>, cluster_sum::with_thrust<Host>},
               {.about = "sort_by_key and reduce_by_key", .can_be_captured = false})
      .variant("cub", cluster_sum::with_cub,
               {.about = "DeviceRadixSort on the key bits in use, and ReduceByKey",
                .for_comparison = true})
      .variant("tuned", {cluster_sum::tuned, cluster_sum::tuned_on_cpu},
               {.about = "bins private to a block, in shared memory"})
      .variant("reproducible", {cluster_sum::reproducible, cluster_sum::reproducible_on_cpu},
               {.about = "exact sums, rounded once: the same bits in any order",
                .sequential_chunks = true});
}

}  // namespace warpgauge
