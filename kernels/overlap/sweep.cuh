#pragma once

// The strip sum without its empty terms. Over any x lie only two edges of each convex polygon, so
// one pass from left to right, with a strip between each vertex and the next, meets all the terms
// that are not 0. That takes 2 x `vertices` steps, where trying every pair of edges takes the
// square; but it indexes the vertices at run time, so they should be in shared memory.

#include <cmath>

#include "overlap/geometry.cuh"
#include "overlap/strips.cuh"

namespace warpgauge::overlap {

/// What a sweep must know of a polygon before it starts.
struct Outline {
  Box box;
  int leftmost = 0;

  WARPGAUGE_HOST_DEVICE explicit Outline(Vertex first) : box{first, first} {}

  WARPGAUGE_HOST_DEVICE void include(Vertex vertex, int index) {
    if (vertex.x < box.low.x) leftmost = index;
    box.include(vertex);
  }
};

WARPGAUGE_HOST_DEVICE inline Outline outline_of(const Vertex* polygon, int vertices) {
  Outline outline(polygon[0]);
  for (int i = 1; i < vertices; ++i) outline.include(polygon[i], i);
  return outline;
}

/// Walks round a polygon from its leftmost vertex, and gives heights above `base`.
template <int Step>
class RingWalk {
 public:
  WARPGAUGE_HOST_DEVICE RingWalk(const Vertex* polygon, int vertices, int leftmost, float base)
      : last_(Step > 0 ? polygon + vertices - 1 : polygon),
        lap_(vertices - 1),
        to_last_(Step > 0 ? vertices - 1 - leftmost : leftmost),
        base_(base) {}

  WARPGAUGE_HOST_DEVICE Vertex start() const { return vertex(); }

  WARPGAUGE_HOST_DEVICE Vertex next() {
    to_last_ = smaller(to_last_ - 1, lap_);  // Below 0, it wraps round to a huge number.
    return vertex();
  }

 private:
  WARPGAUGE_HOST_DEVICE Vertex vertex() const {
    const Vertex found = last_[-Step * static_cast<int>(to_last_)];
    return {found.x, found.y - base_};
  }

  const Vertex* last_;  // the end of the array that the walk is heading for
  unsigned lap_, to_last_;
  float base_;
};

/// One side of a polygon, followed from its leftmost vertex. Left of that vertex it runs level.
template <class Walk>
class Chain {
 public:
  WARPGAUGE_HOST_DEVICE explicit Chain(Walk walk) : walk_(walk), end_(walk.start()) {}

  WARPGAUGE_HOST_DEVICE float edge_end() const { return end_.x; }

  /// Gives the height at `x`, and moves on to the next edge if this one ends there.
  WARPGAUGE_HOST_DEVICE float advance_to(float x) {
    // Measured back from the edge's end, so that an upright edge hands on the right height.
    const float height = end_.y - rise_ * saturate((end_.x - x) * per_width_);
    // Some thread of a warp nearly always moves. This block is short enough for the compiler to
    // predicate, so there is no branch, and the loads of all four chains overlap.
    if (end_.x <= x) {
      end_ = walk_.next();
      rise_ = end_.y - height;
      per_width_ = reciprocal(end_.x - x);
    }
    return height;
  }

 private:
  Walk walk_;
  Vertex end_;  // of the present edge
  float rise_ = 0;
  float per_width_ = 0;
};

/// Both sides of a polygon.
template <template <int> class Walk>
struct Chains {
  Chain<Walk<1>> forward;
  Chain<Walk<-1>> back;

  template <class... Start>
  WARPGAUGE_HOST_DEVICE explicit Chains(Start... start)
      : forward(Walk<1>(start...)), back(Walk<-1>(start...)) {}

  WARPGAUGE_HOST_DEVICE float next_corner() const {
    return smaller(forward.edge_end(), back.edge_end());
  }
};

/// The shared area of two polygons whose boxes share `common`. Every strip moves a chain on, and
/// the sweep ends once one passes its polygon's rightmost vertex. So no chain makes more than one
/// lap, even if a polygon is not convex.
template <template <int> class Walk>
WARPGAUGE_HOST_DEVICE float sweep(Chains<Walk> a, Chains<Walk> b, const Box& common) {
  // The heights of a's chains above b's. Two chains of like direction have si sj = 1.
  struct Gaps {
    float like[2], unlike[2];
  };
  const auto advance_to = [&](float x) {
    const float of_a[]{a.forward.advance_to(x), a.back.advance_to(x)};
    const float of_b[]{b.forward.advance_to(x), b.back.advance_to(x)};
    return Gaps{{of_a[0] - of_b[0], of_a[1] - of_b[1]}, {of_a[0] - of_b[1], of_a[1] - of_b[0]}};
  };

  float sum = 0;
  float left = smaller(a.next_corner(), b.next_corner());
  Gaps start = advance_to(left);
  // Unrolling by two saves copying `end` to `start`.
  WARPGAUGE_UNROLL(2)
  while (left < common.high.x) {
    const float right = smaller(a.next_corner(), b.next_corner());
    const Gaps end = advance_to(right);
    const float heights = twice_mean_above(start.like[0], end.like[0]) -
                          twice_mean_above(start.unlike[0], end.unlike[0]) +
                          twice_mean_above(start.like[1], end.like[1]) -
                          twice_mean_above(start.unlike[1], end.unlike[1]);
    if (left >= common.low.x) sum += (right - left) * heights;
    left = right;
    start = end;
  }
  return fabsf(sum) / 2;
}

template <template <int> class Walk>
WARPGAUGE_HOST_DEVICE float area_by_sweep(const Vertex* a, const Outline& outline_a,
                                          const Vertex* b, const Outline& outline_b, int vertices) {
  const Box common = outline_a.box.within(outline_b.box);
  if (common.width() <= 0 || common.height() <= 0) return 0;
  return sweep(Chains<Walk>(a, vertices, outline_a.leftmost, common.low.y),
               Chains<Walk>(b, vertices, outline_b.leftmost, common.low.y), common);
}

/// The area that a pair shares. The sweep is the faster way from 5 vertices on.
template <template <int> class Walk = RingWalk, class Size>
WARPGAUGE_HOST_DEVICE float shared_area(const Vertex* a, const Vertex* b, Size size) {
  if constexpr (Size::is_known) {
    return area_by_strips<Size::most>(a, b);
  } else {
    const Outline outline_a = outline_of(a, size.get());
    const Outline outline_b = outline_of(b, size.get());
    return area_by_sweep<Walk>(a, outline_a, b, outline_b, size.get());
  }
}

}  // namespace warpgauge::overlap
