#pragma once

// The sweep for polygons that stay in global memory. There each of a warp's loads touches 32
// polygons, so the loads bind it more than the arithmetic does.

#include "block/alignment.hpp"
#include "overlap/geometry.cuh"
#include "overlap/sweep.cuh"

namespace warpgauge::overlap {

/// Does what `RingWalk` does. On an H100 this one is faster in global memory, and much slower in
/// shared memory.
template <int Step>
class IndexWalk {
 public:
  WARPGAUGE_HOST_DEVICE IndexWalk(const Vertex* polygon, int vertices, int leftmost, float base)
      : polygon_(polygon),
        first_(Step > 0 ? 0 : vertices - 1),
        last_(Step > 0 ? vertices - 1 : 0),
        index_(leftmost),
        base_(base) {}

  WARPGAUGE_HOST_DEVICE Vertex start() const { return vertex(); }

  WARPGAUGE_HOST_DEVICE Vertex next() {
    index_ = index_ == last_ ? first_ : index_ + Step;
    return vertex();
  }

 private:
  WARPGAUGE_HOST_DEVICE Vertex vertex() const {
    const Vertex found = polygon_[index_];
    return {found.x, found.y - base_};
  }

  const Vertex* polygon_;
  int first_, last_;  // the ends of the array, in the walk's direction
  int index_;
  float base_;
};

/// What one 16-byte load brings.
struct alignas(2 * sizeof(Vertex)) TwoVertices {
  Vertex first, second;
};

/// Up to 4 vertices there is no sweep. Past 20 the polygons crowd each other out of an H100's L1
/// cache, and wide loads are no faster.
inline bool suits_wide_loads(const Vertex* a, const Vertex* b, int vertices) {
  return vertices > 4 && vertices <= 20 && vertices % 2 == 0 &&
         block::is_aligned_for<TwoVertices>(a) && block::is_aligned_for<TwoVertices>(b);
}

WARPGAUGE_HOST_DEVICE inline Outline outline_by_wide_loads(const Vertex* polygon, int vertices) {
  const auto* twos = reinterpret_cast<const TwoVertices*>(polygon);
  const TwoVertices start = twos[0];
  Outline outline(start.first);
  outline.include(start.second, 1);
  for (int i = 1; i < vertices / 2; ++i) {
    const TwoVertices two = twos[i];
    outline.include(two.first, 2 * i);
    outline.include(two.second, 2 * i + 1);
  }
  return outline;
}

/// `shared_area`, for the polygons that `suits_wide_loads` accepts.
WARPGAUGE_HOST_DEVICE inline float area_by_wide_loads(const Vertex* a, const Vertex* b,
                                                      int vertices) {
  const Outline outline_a = outline_by_wide_loads(a, vertices);
  const Outline outline_b = outline_by_wide_loads(b, vertices);
  return area_by_sweep<IndexWalk>(a, outline_a, b, outline_b, vertices);
}

}  // namespace warpgauge::overlap
