#pragma once

// Both metrics in float32, for the cells where that is enough: nearly all of any usable mesh. Each
// function knows when it is not, and then leaves the cell to careful.cuh.

#include <cfloat>
#include <cmath>

#include "hex_skew/vector.cuh"

namespace warpgauge::hex_skew {

/// A quick result above this is in doubt, and must be worked out again. Up to it, `equiangle`'s
/// error is at most twice that of its cosine.
template <Metric Kind>
constexpr float largest_trusted = Kind == Metric::axes ? 1 : 0.797F;

template <Metric Kind>
WARPGAUGE_HOST_DEVICE bool in_doubt(float quick_skew) {
  return quick_skew > largest_trusted<Kind>;
}

WARPGAUGE_HOST_DEVICE inline float quick_axes_skew(const Axes<float>& axes) {
  const float xx = dot(axes.x, axes.x);
  const float yy = dot(axes.y, axes.y);
  const float zz = dot(axes.z, axes.z);
  const float over_x = inverse_root(xx);
  const float over_y = inverse_root(yy);
  const float over_z = inverse_root(zz);
  const float xy = fabsf(dot(axes.x, axes.y)) * over_y;
  const float xz = fabsf(dot(axes.x, axes.z)) * over_z;
  const float yz = fabsf(dot(axes.y, axes.z)) * over_z;
  const float cosine = smaller(larger(larger(xy, xz) * over_x, yz * over_y), 1);
  // This sum is infinite if any square underflowed or overflowed. The result is then in doubt.
  const float range = (xx + yy + zz) + (over_x + over_y + over_z);
  return range <= FLT_MAX ? cosine : 2;
}

/// The unit vector along an edge. If the edge is empty or its square is out of range, this is NaN,
/// infinite or zero, and `face_cosine` then finds the face in doubt.
WARPGAUGE_HOST_DEVICE inline Vector<float> direction(Point from, Point to) {
  const Vector<float> along = edge(from, to);
  return along * inverse_root(dot(along, along));
}

/// The largest |cosine| among a face's corners. `a` and `far_a` are the directions of opposite
/// edges, taken the same way round, and so are `b` and `far_b`. A face that may not be convex is in
/// doubt. Its result is huge, so that it survives a maximum.
WARPGAUGE_HOST_DEVICE inline Magnitude face_cosine(Vector<float> a, Vector<float> far_a,
                                                   Vector<float> b, Vector<float> far_b) {
  const float corners[] = {dot(a, b), dot(a, far_b), dot(far_a, far_b), dot(far_a, b)};
  // The face's normal is the sum of the normals at either pair of opposite corners. So no corner
  // points against it if each agrees with its opposite, and Lagrange's identity gives
  // (a x b) . (far_a x far_b) from dot products alone.
  constexpr float rounding = 1e-5F;
  const float parallel = dot(a, far_a) * dot(b, far_b) - rounding;
  const Magnitude doubt =
      huge_unless_negative(corners[1] * corners[3] - parallel, corners[0] * corners[2] - parallel);
  const Magnitude at_a = as_magnitude(larger(fabsf(corners[0]), fabsf(corners[1])));
  const Magnitude at_far_a = as_magnitude(larger(fabsf(corners[2]), fabsf(corners[3])));
  return larger(larger(at_a, at_far_a), doubt);
}

/// asin(x) / 90 degrees, within 2e-7 for x from 0 to 0.95, in half the instructions of
/// asinf. acos(x) / sqrt(1 - x) is smooth, and the polynomial is a minimax fit to it.
WARPGAUGE_HOST_DEVICE inline float arcsine_in_right_angles(float x) {
  constexpr float coefficients[] = {-0.00790996384F, 0.0179414991F, -0.0314444304F,
                                    0.0565818846F,   -0.136615351F, 1};
  float polynomial = 0.00176432636F;
  for (const float coefficient : coefficients) polynomial = polynomial * x + coefficient;
  return 1 - root(1 - x) * polynomial;
}

/// In a convex face, |angle - 90 degrees| is the arcsine of |cosine|. It grows with it, so one
/// arcsine serves a cell's 24 corners. A face in doubt gives 1, which is not trusted.
WARPGAUGE_HOST_DEVICE inline float quick_equiangle_skew(Magnitude largest_cosine) {
  return arcsine_in_right_angles(at_most_one(largest_cosine));
}

template <Metric Kind>
WARPGAUGE_HOST_DEVICE float quick_skew(const Hex& hex) {
  if constexpr (Kind == Metric::axes) {
    return quick_axes_skew(axes_of<float>(hex));
  } else {
    const auto to = [&](int a, int b) { return direction(hex.p[a], hex.p[b]); };
    const Vector<float> x[] = {to(0, 1), to(3, 2), to(4, 5), to(7, 6)};
    const Vector<float> y[] = {to(0, 3), to(1, 2), to(4, 7), to(5, 6)};
    const Vector<float> z[] = {to(0, 4), to(1, 5), to(3, 7), to(2, 6)};
    const Magnitude bottom = face_cosine(x[0], x[1], y[0], y[1]);
    const Magnitude top = face_cosine(x[2], x[3], y[2], y[3]);
    const Magnitude front = face_cosine(x[0], x[2], z[0], z[1]);
    const Magnitude back = face_cosine(x[1], x[3], z[2], z[3]);
    const Magnitude left = face_cosine(y[0], y[2], z[0], z[2]);
    const Magnitude right = face_cosine(y[1], y[3], z[1], z[3]);
    return quick_equiangle_skew(
        larger(larger(bottom, top), larger(larger(front, back), larger(left, right))));
  }
}

}  // namespace warpgauge::hex_skew
