#include "warpgauge/kernels/host.hpp"

#include <string>

namespace warpgauge {
namespace {

void require_within(const char* what, std::int64_t value, std::int64_t least, std::int64_t most) {
  if (value >= least && value <= most) return;
  throw UsageError(std::string(what) + " must be from " + std::to_string(least) + " to " +
                   std::to_string(most) + ", not " + std::to_string(value));
}

ClusterParams cluster_params(View<const std::int32_t, Host> clusters, std::int64_t k) {
  require_within("the number of items", clusters.size(), 0, ClusterParams::most_items);
  require_within("the number of clusters", k, 1, std::int64_t{1} << 28);
  detail::require_ids("clusters", clusters, "k", k);
  return {.n = clusters.size(), .k = k};
}

ClusterSum::Params sum_params(const ClusterSum::Io<Host>& io) {
  const auto type = io.float_sums.empty() ? ClusterSum::Type::i32 : ClusterSum::Type::f32;
  return {cluster_params(io.clusters, io.counts.size()), type};
}

Overlap::Params overlap_params(std::int64_t pairs, int vertices) {
  require_within("the number of vertices", vertices, Overlap::min_vertices, Overlap::max_vertices);
  return {.n = pairs, .vertices = vertices};
}

}  // namespace

std::int64_t compact::call(HostRunner& runner, Io<Host> io, Params params) {
  std::int64_t kept = 0;
  io.count = Count<Host>::unchecked(&kept, 1);
  params.n = io.x.size();
  runner.run<Compact>(tuned, io, params);
  return kept;
}

void cluster_sum::call(HostRunner& runner, Io<Host> io) {
  runner.run<ClusterSum>(tuned, io, sum_params(io));
}

void cluster_sum::call_reproducible(HostRunner& runner, Io<Host> io) {
  runner.run<ClusterSum>(reproducible, io, sum_params(io), HostRunner::ChunkOrder::sequential);
}

void cluster_group::call(HostRunner& runner, Io<Host> io) {
  runner.run<ClusterGroup>(tuned, io, cluster_params(io.clusters, io.offsets.size() - 1));
}

void hex_skew::call(HostRunner& runner, Io<Host> io, Params params) {
  params.n = io.skewness.size();
  params.points = io.points.size();
  if (params.layout == HexSkew::Layout::grid) {
    constexpr std::int64_t most = HexSkew::most_points_in_layer;
    require_within("the section's nx", params.section.nx, 1, most);
    require_within("the section's ny", params.section.ny, 1, most);
    require_within("the number of points in a layer", params.section.points(), 1, most);
  }
  if (params.layout == HexSkew::Layout::cells) {
    detail::require_ids("cells", HexSkew::ids_of(io.cells), "the number of points", params.points,
                        8);
  }
  runner.run<HexSkew>(tuned, io, params);
}

void ring::call(HostRunner& runner, Io<Host> io, Params params) {
  params.n = io.x.size();
  runner.run<Ring>(tuned, io, params);
}

void overlap::call(HostRunner& runner, Io<Host> io, int vertices) {
  runner.run<Overlap>(tuned, io, overlap_params(io.area.size(), vertices));
}

void overlap_polygon::call(HostRunner& runner, Io<Host> io, int vertices) {
  runner.run<OverlapPolygon>(tuned, io, overlap_params(io.area.size(), vertices));
}

}  // namespace warpgauge
