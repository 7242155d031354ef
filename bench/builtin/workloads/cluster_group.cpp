#include "warpgauge/kernels/cluster_group.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "cluster_keys.hpp"
#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"
#include "warpgauge/kernels/cpu.hpp"
#include "warpgauge/reference/cluster_group.hpp"

namespace warpgauge {
namespace {

struct ClusterGroupWorkload : ClusterGroup {
  static constexpr auto parameters = declare_cluster_parameters;

  static void generate(const Io<Host>& io, const Params& params, Random& random) {
    generate_clusters(io.clusters, params, random);
  }

  static constexpr auto reference = reference::cluster_group;

  static void check(const Io<Host>& got, const Io<Host>& want, const Params& /*params*/,
                    Checker& checker) {
    reference::check_cluster_group(got, want, checker);
  }

  static formats::ClusterItems load(InputFile& file, Params& params) {
    return load_cluster_items(file, formats::ClusterValues::ignore, params);
  }

  static void fill(const formats::ClusterItems& items, const Io<Host>& io,
                   const Params& /*params*/) {
    std::ranges::copy(items.clusters, writable(io.clusters).begin());
  }

  static formats::Table answer(const Io<Host>& io, const Params& params) {
    std::vector<std::int64_t> clusters;
    clusters.reserve(io.indices.size());
    for (std::int64_t cluster = 0; cluster < params.k; ++cluster) {
      clusters.resize(io.offsets[cluster + 1], cluster);
    }
    return {{"cluster", std::move(clusters)}, to_column("index", io.indices)};
  }

  static void check_input(const Io<Host>& io, const Params& params) {
    detail::require_ids("clusters", io.clusters, "k", params.k);
  }

  static Presets presets() {
    return {.quick = {"n=2^22 k=1024"},
            .headline = {{"n=2^26 k=4"}, {"n=2^26 k=1024"}, {"n=2^26 k=65536"}},
            .full = {{"k=1024", 8, 1 << 26}}};
  }

  static Verification verification() {
    return {.shapes = {"k=1", "k=5 keys=sorted", "k=1000 keys=hot", "k=2048", "k=70001 keys=zipf"},
            .tiles = {32, 512, 3072},
            .largest = 1 << 18,
            .cases = {"n=2200001 k=3", "n=2200001 k=2048 keys=hot", "n=2200001 k=65536 keys=zipf",
                      "n=600001 k=2049 keys=sorted", "n=1600001 k=2100001 keys=hot",
                      "n=8400001 k=200001 keys=zipf"}};
  }
};

}  // namespace

void add_cluster_group(Registry& registry) {
  add_workload<ClusterGroupWorkload, ClusterGroup>(registry, "cluster-group",
                                                   "bring each cluster's items together")
      .variant("naive", cluster_group::naive,
               {.about = "an atomic rank, a scan and a scatter", .for_comparison = true})
      .variant("thrust", {cluster_group::with_thrust<Device>, cluster_group::with_thrust<Host>},
               {.about = "sort_by_key and lower_bound"})
      .variant("cub", cluster_group::with_cub,
               {.about = "DeviceRadixSort on the key bits in use", .for_comparison = true})
      .variant("tuned", {cluster_group::tuned, cluster_group::tuned_on_cpu},
               {.about = "a radix partition through shared memory"});
}

}  // namespace warpgauge
