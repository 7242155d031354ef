#include "warpgauge/kernels/ring.hpp"

#include <limits>

#include "warpgauge/bench/registry.hpp"
#include "warpgauge/bench/workload.hpp"
#include "warpgauge/kernels/cpu.hpp"
#include "warpgauge/reference/ring.hpp"

namespace warpgauge {
namespace {

struct RingWorkload : Ring {
  static void parameters(Params& params, Parameters& declare) {
    declare.size("n", params.n, "points").between(0, most_points);
    declare.number("radius", params.radius, "of the circle")
        .between(0, std::numeric_limits<float>::max());
    declare.number("phase", params.phase, "the first point's angle, in radians");
    declare.choice("spacing", params.spacing, {"even", "harmonic"},
                   "point i is i / n of a turn further on, or i / (i + 1)");
  }

  static constexpr auto reference = reference::ring;
  static constexpr auto check = reference::check_ring;

  static Presets presets() {
    return {.quick = {"n=2^22"},
            .headline = {{"n=2^26 spacing=even", {"cpu"}}},
            .full = {{"spacing=even", 4, 1 << 26}}};
  }

  static Verification verification() {
    return {.shapes = {"spacing=even", "spacing=harmonic radius=2.97 phase=-2"},
            .cases = {"n=16777259 spacing=even", "n=16777259 spacing=harmonic",
                      "n=16777258 spacing=even", "n=16777258 spacing=harmonic", "n=70001 radius=0",
                      "n=70001 radius=1e-30 phase=0", "n=70001 radius=3e38 phase=1e300"}};
  }
};

}  // namespace

void add_ring(Registry& registry) {
  add_workload<RingWorkload, Ring>(registry, "ring", "points on a circle")
      .variant("naive", ring::naive,
               {.about = "a thread for each point, in float64", .for_comparison = true})
      .variant("thrust", {ring::with_thrust<Device>, ring::with_thrust<Host>},
               {.about = "tabulate on a zip iterator"})
      .variant("tuned", {ring::tuned, ring::tuned_on_cpu},
               {.about = "two points for each thread, in 8-byte stores"});
}

}  // namespace warpgauge
