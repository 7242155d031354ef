// `overlap` and `overlap-polygon`, which differ only in their outputs.

#include "warpgauge/kernels/overlap.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "builtin/workloads/polygon_generator.hpp"
#include "formats/polygon_pairs.hpp"
#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"
#include "warpgauge/kernels/cpu.hpp"
#include "warpgauge/kernels/overlap_polygon.hpp"
#include "warpgauge/reference/overlap.hpp"

namespace warpgauge {
namespace {

using Vertex = Overlap::Vertex;

std::int64_t count_of(const formats::Polygons& polygons) {
  return std::ssize(polygons.offsets) - 1;
}

std::span<const formats::Vertex> polygon_of(const formats::Polygons& polygons, std::int64_t i) {
  return std::span(polygons.vertices)
      .subspan(polygons.offsets[i], polygons.offsets[i + 1] - polygons.offsets[i]);
}

int most_vertices(const formats::Polygons& polygons) {
  std::size_t most = Overlap::min_vertices;
  for (std::int64_t i = 0; i < count_of(polygons); ++i) {
    most = std::max(most, polygon_of(polygons, i).size());
  }
  return static_cast<int>(most);
}

void refuse_huge_coordinates(const formats::Polygons& polygons, const InputFile& file) {
  for (std::int64_t i = 0; i < count_of(polygons); ++i) {
    for (const auto [x, y] : polygon_of(polygons, i)) {
      if (std::max(std::abs(x), std::abs(y)) <= Overlap::max_coordinate) continue;
      throw UsageError(
          fmt::format("{}: pair {}: the vertex ({} {}) is past the limit of {}, where areas stop "
                      "fitting float32; use a larger unit",
                      file.path.string(), i + 1, x, y, Overlap::max_coordinate));
    }
  }
}

/// A short polygon repeats its last vertex; an empty one becomes a point.
void pad_into(const formats::Polygons& polygons, View<Vertex, Host> slots, int vertices) {
  parallel_for(count_of(polygons), [&](std::int64_t i) {
    const auto polygon = polygon_of(polygons, i);
    formats::Vertex vertex{0, 0};
    for (int k = 0; k < vertices; ++k) {
      if (k < std::ssize(polygon)) vertex = polygon[k];
      slots[i * vertices + k] = {vertex[0], vertex[1]};
    }
  });
}

/// What the two workloads have in common.
template <class Definition>
struct PairsWorkload : Definition {
  using Params = Overlap::Params;
  using HostIo = typename Definition::template Io<Host>;

  static void parameters(Params& params, Parameters& declare) {
    declare.size("n", params.n, "pairs of polygons");
    declare.integer("vertices", params.vertices, "of each polygon; for a file, the most of any")
        .between(Overlap::min_vertices, Overlap::max_vertices);
    declare.choice("pairs", params.pairs, polygon_pair_kinds(), "hard mixes all the other kinds")
        .generator_only();
  }

  static void generate(const HostIo& io, const Params& params, Random& random) {
    generate_polygon_pairs(io.a, io.b, params, random);
  }

  static void reference(const HostIo& io, const Params& params) { reference::overlap(io, params); }

  static reference::ExpectedAreas expect(const HostIo& want, const Params& params) {
    return reference::expected_areas({want.a, want.b, want.area}, params);
  }

  static formats::PolygonPairs load(InputFile& file, Params& params) {
    formats::PolygonPairs pairs = formats::parse_polygon_pairs(
        formats::load_with_notes(file.path, file.notes), formats::Placement::near_origin);
    refuse_huge_coordinates(pairs.a, file);
    refuse_huge_coordinates(pairs.b, file);
    const int needed = std::max(most_vertices(pairs.a), most_vertices(pairs.b));
    if (!file.was_given("vertices")) params.vertices = needed;
    if (params.vertices < needed) {
      throw UsageError(fmt::format("{} has a polygon of {} vertices, more than vertices={}",
                                   file.path.string(), needed, params.vertices));
    }
    params.n = count_of(pairs.a);
    return pairs;
  }

  static void fill(const formats::PolygonPairs& pairs, const HostIo& io, const Params& params) {
    pad_into(pairs.a, writable(io.a), params.vertices);
    pad_into(pairs.b, writable(io.b), params.vertices);
  }

  static Verification verification() {
    Verification plan{
        .shapes = {"vertices=4", "vertices=3 pairs=hard", "vertices=4 pairs=hard",
                   "vertices=7 pairs=uneven", "vertices=18 pairs=hard"},
        .tiles = {32, 64, 128, 256},
        .largest = 1 << 11,
        .cases = {"n=150001 vertices=4", "n=2003 vertices=32", "n=2003 vertices=32 pairs=uneven"}};
    plan.exemptions = {{"magnitude", "with scaled draws, the polygons would not be convex"}};
    for (const int vertices : {3, 4, 5, 8, 16, 17, 31, 32}) {
      plan.cases.push_back(fmt::format("n={} vertices={} pairs=hard", 60001 / vertices, vertices));
    }
    return plan;
  }
};

struct AreaWorkload : PairsWorkload<Overlap> {
  static void check(const HostIo& got, const reference::ExpectedAreas& expected,
                    const Params& /*params*/, Checker& checker) {
    reference::check_areas(got.area, expected, checker);
  }

  static Presets presets() {
    return {.quick = {"n=2^20 vertices=4", "n=2^18 vertices=16"},
            .headline = {{"n=2^24 vertices=4",
                          {"pageable", "pinned-pipelined", "pageable-pipelined", "cpu"}},
                         {"n=2^22 vertices=16"}},
            .full = {{"vertices=4", 1, 1 << 24}, {"vertices=16", 1 << 10, 1 << 22}}};
  }
};

struct PolygonWorkload : PairsWorkload<OverlapPolygon> {
  static void check(const HostIo& got, const reference::ExpectedAreas& expected,
                    const Params& params, Checker& checker) {
    reference::check_areas(got.area, expected, checker);
    reference::check_polygons(got, expected, params, checker);
  }

  static formats::PolygonPairs load(InputFile& file, Params& params) {
    formats::PolygonPairs pairs = PairsWorkload::load(file, params);
    file.outputs_are_moved = std::ranges::any_of(
        pairs.origins, [](const formats::Origin& origin) { return origin != formats::Origin{}; });
    return pairs;
  }

  static formats::Table answer(const HostIo& io, const Params& params,
                               const formats::PolygonPairs* file) {
    std::vector<std::string> texts(static_cast<std::size_t>(params.n));
    parallel_for(params.n, [&](std::int64_t i) {
      std::vector<formats::Vertex> corners;
      for (const Vertex corner : io.polygon.subview(i * 2 * params.vertices, io.corners[i])) {
        corners.push_back({corner.x, corner.y});
      }
      texts[i] = formats::to_wkt(corners, file != nullptr ? file->origins[i] : formats::Origin{});
    });
    return {to_column("area", io.area), {"polygon", std::move(texts)}};
  }

  static Presets presets() {
    return {.quick = {"n=2^20 vertices=4"},
            .headline = {{"n=2^22 vertices=4"}},
            .full = {{"vertices=4", 1, 1 << 22}}};
  }
};

constexpr const char* about_naive = "collect crossings and contained vertices, order them by angle";

}  // namespace

void add_overlap(Registry& registry) {
  add_workload<AreaWorkload, Overlap>(registry, "overlap",
                                      "the area that two convex polygons share")
      .variant("naive", overlap::naive, {.about = about_naive, .for_comparison = true})
      .variant("thrust", {overlap::with_thrust<Device>, overlap::with_thrust<Host>},
               {.about = "tabulate with the strip sum"})
      .variant("tuned", {overlap::tuned, overlap::tuned_on_cpu},
               {.about = "the strip sum on tiles in shared memory"});
}

void add_overlap_polygon(Registry& registry) {
  add_workload<PolygonWorkload, OverlapPolygon>(
      registry, "overlap-polygon", "the polygon that two convex polygons share, and its area")
      .variant("naive", overlap_polygon::naive, {.about = about_naive, .for_comparison = true})
      .variant("thrust", {overlap_polygon::with_thrust<Device>, overlap_polygon::with_thrust<Host>},
               {.about = "for_each that clips each pair in local memory"})
      .variant("tuned", {overlap_polygon::tuned, overlap_polygon::tuned_on_cpu},
               {.about = "clip in place in shared memory"});
}

}  // namespace warpgauge
