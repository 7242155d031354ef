#pragma once

// A sweep is bound by the instructions that it issues. All four chains pay for a step in every
// strip, though only one of them moves, so work done once for each vertex costs a quarter as much.
// This rewrites each polygon first, to start at its leftmost vertex and with heights above the
// sweep's base. A step then has no index to wrap and nothing to subtract.

#include "overlap/geometry.cuh"
#include "overlap/sweep.cuh"

namespace warpgauge::overlap {

/// Walks along a rewritten polygon, from either end.
template <int Step>
class StraightWalk {
 public:
  WARPGAUGE_HOST_DEVICE StraightWalk(const Vertex* polygon, int vertices)
      : leftmost_(polygon[0]), at_(Step > 0 ? polygon : polygon + vertices) {}

  WARPGAUGE_HOST_DEVICE Vertex start() const { return leftmost_; }

  WARPGAUGE_HOST_DEVICE Vertex next() {
    at_ += Step;
    return *at_;
  }

 private:
  Vertex leftmost_;
  const Vertex* at_;
};

/// Brings an index from -count to count - 1 into the ring. A negative index is huge when unsigned,
/// so this takes only an addition and a minimum.
WARPGAUGE_HOST_DEVICE inline unsigned wrapped(int index, int count) {
  return smaller(static_cast<unsigned>(index), static_cast<unsigned>(index + count));
}

/// Both polygons pass through registers, which takes loops that unroll to `Most` vertices.
template <int Most>
WARPGAUGE_HOST_DEVICE float area_by_sweep_in_place(Vertex* row, int vertices) {
  Vertex* const a = row;
  Vertex* const b = row + vertices;
  Vertex held_a[Most];
  Vertex held_b[Most];
  Outline outline_a(a[0]);
  Outline outline_b(b[0]);
  WARPGAUGE_UNROLL_FULLY
  for (int i = 0; i < Most; ++i) {
    if (i >= vertices) break;
    held_a[i] = a[i];
    held_b[i] = b[i];
    outline_a.include(held_a[i], i);
    outline_b.include(held_b[i], i);
  }
  const Box common = outline_a.box.within(outline_b.box);
  if (common.width() <= 0 || common.height() <= 0) return 0;

  WARPGAUGE_UNROLL_FULLY
  for (int i = 0; i < Most; ++i) {
    if (i >= vertices) break;
    a[wrapped(i - outline_a.leftmost, vertices)] = {held_a[i].x, held_a[i].y - common.low.y};
    b[wrapped(i - outline_b.leftmost, vertices)] = {held_b[i].x, held_b[i].y - common.low.y};
  }
  // A chain's last step may load the slot after its polygon, though it never uses it.
  b[vertices] = {0, 0};
  return sweep(Chains<StraightWalk>(a, vertices), Chains<StraightWalk>(b, vertices), common);
}

/// The area that a pair shares, given a row that it may overwrite: a's vertices, b's, and a spare
/// slot. Larger polygons would take so many registers that too few warps fit.
template <class Size>
WARPGAUGE_HOST_DEVICE float shared_area_in_place(Vertex* row, Size size) {
  if constexpr (!Size::is_known && Size::most <= 16) {
    return area_by_sweep_in_place<Size::most>(row, size.get());
  } else {
    return shared_area(row, row + size.get(), size);
  }
}

}  // namespace warpgauge::overlap
