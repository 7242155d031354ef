#pragma once

// What a thread works out as it climbs through a structured grid. It has one point of each of a few
// rows in each plane, and the next lane has their neighbours along x. An edge or a face that
// several cells share is worked out once, and reaches the others in a register or by a shuffle.

#include <type_traits>

#include "block/warp.cuh"
#include "hex_skew/quick.cuh"

namespace warpgauge::hex_skew {

/// For a number, or for a point or a vector.
template <class Value>
__device__ Value of_next_lane(Value value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return __shfl_down_sync(block::all_lanes, value, 1);
  } else {
    return {of_next_lane(value.x), of_next_lane(value.y), of_next_lane(value.z)};
  }
}

/// A thread's points in one plane: the corners of `Rows` cells.
template <int Rows>
struct Corners {
  Point own[Rows + 1];
  Point next[Rows + 1];  // one step along x
};

/// What the cells below and above a plane both need of it.
template <Metric Kind, int Rows>
struct Plane;

template <int Rows>
struct Plane<Metric::axes, Rows> {
  Point points[Rows + 1];
  Vector<float> x_pairs[Rows];

  __device__ explicit Plane(const Corners<Rows>& corners) {
#pragma unroll
    for (int r = 0; r <= Rows; ++r) points[r] = corners.own[r];
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
      x_pairs[r] = edge(points[r], corners.next[r]) + edge(points[r + 1], corners.next[r + 1]);
    }
  }

  /// Gives the skewness of each row's cell between this plane and the one above.
  __device__ void cells_up_to(const Plane& above, float (&skews)[Rows]) const {
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
      const Vector<float> y_pair =
          edge(points[r], points[r + 1]) + edge(above.points[r], above.points[r + 1]);
      const Vector<float> z_pair =
          edge(points[r], above.points[r]) + edge(points[r + 1], above.points[r + 1]);
      skews[r] = quick_axes_skew({x_pairs[r] + above.x_pairs[r], y_pair + of_next_lane(y_pair),
                                  z_pair + of_next_lane(z_pair)});
    }
  }
};

template <int Rows>
struct Plane<Metric::equiangle, Rows> {
  Point points[Rows + 1];
  Vector<float> x[Rows + 1];
  Vector<float> y[Rows];
  Magnitude faces[Rows];

  __device__ explicit Plane(const Corners<Rows>& corners) {
#pragma unroll
    for (int r = 0; r <= Rows; ++r) {
      points[r] = corners.own[r];
      x[r] = direction(points[r], corners.next[r]);
    }
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
      y[r] = direction(points[r], points[r + 1]);
      faces[r] = face_cosine(x[r], x[r + 1], y[r], of_next_lane(y[r]));
    }
  }

  __device__ void cells_up_to(const Plane& above, float (&skews)[Rows]) const {
    Vector<float> z[Rows + 1];
    Magnitude fronts[Rows + 1];
#pragma unroll
    for (int r = 0; r <= Rows; ++r) {
      z[r] = direction(points[r], above.points[r]);
      fronts[r] = face_cosine(x[r], above.x[r], z[r], of_next_lane(z[r]));
    }
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
      const Magnitude left = face_cosine(y[r], above.y[r], z[r], z[r + 1]);
      const Magnitude walls =
          larger(larger(fronts[r], fronts[r + 1]), larger(left, of_next_lane(left)));
      skews[r] = quick_equiangle_skew(larger(walls, larger(faces[r], above.faces[r])));
    }
  }
};

}  // namespace warpgauge::hex_skew
