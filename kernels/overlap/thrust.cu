// Both workloads, with the same arithmetic as `tuned`. They share a file because Thrust's headers
// take far longer to compile than these functions.

#include <cstdint>
#include <type_traits>

#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/tabulate.h>

#include "overlap/clip.cuh"
#include "overlap/geometry.cuh"
#include "overlap/sweep.cuh"
#include "overlap/sweep_global.cuh"
#include "overlap/vertex_count.cuh"
#include "warpgauge/kernels/overlap.hpp"
#include "warpgauge/kernels/overlap_polygon.hpp"
#include "warpgauge/kernels/thrust.cuh"

namespace warpgauge::overlap {
namespace {

template <class Size>
struct AreaOfPair {
  const Vertex* a;
  const Vertex* b;
  Size size;

  __host__ __device__ float operator()(std::int64_t i) const {
    return shared_area<IndexWalk>(a + i * size.get(), b + i * size.get(), size);
  }
};

struct AreaByWideLoads {
  const Vertex* a;
  const Vertex* b;
  int vertices;

  __host__ __device__ float operator()(std::int64_t i) const {
    return area_by_wide_loads(a + i * vertices, b + i * vertices, vertices);
  }
};

}  // namespace

template <class Space>
void with_thrust(Io<Space> io, const Params& params, Context<Space>& context) {
  if constexpr (std::is_same_v<Space, Device>) {
    if (suits_wide_loads(io.a.data(), io.b.data(), params.vertices)) {
      return thrust::tabulate(policy(context), io.area.begin(), io.area.end(),
                              AreaByWideLoads{io.a.data(), io.b.data(), params.vertices});
    }
  }
  with_vertex_count(params.vertices, [&]<class Size>(Size size) {
    thrust::tabulate(policy(context), io.area.begin(), io.area.end(),
                     AreaOfPair<Size>{io.a.data(), io.b.data(), size});
  });
}

template void with_thrust(Io<Device>, const Params&, Context<Device>&);
template void with_thrust(Io<Host>, const Params&, Context<Host>&);

}  // namespace warpgauge::overlap

namespace warpgauge::overlap_polygon {
namespace {

template <class Space, class Size>
struct ClipPair {
  Io<Space> io;
  Size size;

  __host__ __device__ void operator()(std::int64_t i) const {
    const int vertices = size.get();
    overlap::Vertex row[2 * Size::most];
    // The first test shows the compiler that row[0] is always set.
    for (int k = 0; k == 0 || k < vertices; ++k) {
      row[k] = io.a[i * vertices + k];
      row[vertices + k] = io.b[i * vertices + k];
    }
    using Row = std::conditional_t<std::is_same_v<Space, Device> && Size::is_known,
                                   overlap::RegisterRow<2 * Size::most>, overlap::Vertex*>;
    const overlap::Shared shared = overlap::clip_in_place(Row{row}, size);
    io.area[i] = shared.area;
    io.corners[i] = shared.corners;
    for (int k = 0; k < 2 * vertices; ++k) io.polygon[i * 2 * vertices + k] = row[k];
  }
};

}  // namespace

template <class Space>
void with_thrust(Io<Space> io, const Params& params, Context<Space>& context) {
  overlap::with_vertex_count(params.vertices, [&]<class Size>(Size size) {
    thrust::for_each_n(policy(context), thrust::counting_iterator<std::int64_t>(0), io.area.size(),
                       ClipPair<Space, Size>{io, size});
  });
}

template void with_thrust(Io<Device>, const Params&, Context<Device>&);
template void with_thrust(Io<Host>, const Params&, Context<Host>&);

}  // namespace warpgauge::overlap_polygon
