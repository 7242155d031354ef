// `corners` and `cells` share no arithmetic between cells, and a thread for each cell already takes
// them to the memory's limit. Only a grid has a kernel of its own, in climb.cuh.

#include <cstdint>
#include <type_traits>

#include "hex_skew/climb.cuh"
#include "hex_skew/mesh.cuh"
#include "warpgauge/kernels/hex_skew.hpp"
#include "warpgauge/kernels/launch.cuh"

namespace warpgauge::hex_skew {
namespace {

/// The threads to fit on a multiprocessor. As a launch bound, it holds a kernel to the registers
/// that its quick path needs. The careful path needs more, but is rare enough to spill them.
template <Metric Kind>
constexpr int resident_threads =
#if __CUDA_ARCH__ == 750
    1024;
#else
    Kind == Metric::axes ? 1536 : 1024;
#endif

constexpr int threads = 256;

/// This leaves it to the L1 cache to merge a thread's loads with its neighbours'.
template <Metric Kind, class Mesh>
__global__ void __launch_bounds__(threads, resident_threads<Kind> / threads)
    measure_each_cell(Mesh mesh, Skewness skewness) {
  const std::int64_t cell = thread_item();
  if (cell < skewness.size()) skewness[cell] = skew_of<Kind>(mesh[cell], mesh, cell);
}

}  // namespace

void tuned(Io<Device> io, const Params& params, Context<Device>& context) {
  with_mesh(io, params, [&]<class Mesh, Metric Kind>(const Mesh& mesh, MetricConstant<Kind>) {
    if constexpr (std::is_same_v<Mesh, GridMesh>) {
      const bool is_large = io.skewness.size() >= ClimbShape<Kind>::least_cells;
      const bool is_asked_for = context.tunable("layers", 0) != 0;
      if ((is_large || is_asked_for) && is_wide_enough_to_climb<Kind>(mesh)) {
        return climb_grid<Kind>(mesh, io.skewness, context);
      }
    }
    launch(measure_each_cell<Kind, Mesh>, thread_per_item(io.skewness.size(), threads), context,
           mesh, io.skewness);
  });
}

}  // namespace warpgauge::hex_skew
