#pragma once

#include <string>

#include "warpgauge/core/error.hpp"
#include "warpgauge/core/problems/overlap.hpp"

namespace warpgauge::overlap {

/// A number of vertices that the compiler knows, so that it can unroll the loops over them.
template <int Vertices>
struct Exactly {
  static constexpr bool is_known = true;
  static constexpr int most = Vertices;
  WARPGAUGE_HOST_DEVICE int get() const { return Vertices; }
  WARPGAUGE_HOST_DEVICE unsigned polygons_in(unsigned slots) const { return slots / Vertices; }
};

/// A number of vertices for which the compiler knows only an upper bound.
template <int Most>
struct UpTo {
  static constexpr bool is_known = false;
  static constexpr int most = Most;
  int vertices;
  unsigned inverse = (1U << 20) / vertices + 1;

  WARPGAUGE_HOST_DEVICE int get() const { return vertices; }
  /// Divides by multiplying, which is exact for up to 4096 slots.
  WARPGAUGE_HOST_DEVICE unsigned polygons_in(unsigned slots) const { return slots * inverse >> 20; }
};

/// Arrays in the kernels are sized for the workload's limit.
inline void require_supported(int vertices) {
  if (vertices < Overlap::min_vertices || vertices > Overlap::max_vertices) {
    throw UsageError("a polygon takes 3 to 32 vertices, not " + std::to_string(vertices));
  }
}

/// Calls `body` with an `Exactly` or an `UpTo`. Triangles and boxes are what most programs have,
/// and up to 16 vertices, clipping needs only 32-bit masks.
template <class Body>
void with_vertex_count(int vertices, const Body& body) {
  require_supported(vertices);
  if (vertices == 3) return body(Exactly<3>{});
  if (vertices == 4) return body(Exactly<4>{});
  if (vertices <= 16) return body(UpTo<16>{vertices});
  body(UpTo<Overlap::max_vertices>{vertices});
}

}  // namespace warpgauge::overlap
